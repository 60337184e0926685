//! What is kept of an episode.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Not;

use cogcade_engine::{BySeat, Cause, Seat};
use cogcade_seats::{Exchange, Recording, Usage};
use serde::{Deserialize, Serialize};

/// One episode: a line of `episodes.jsonl`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub seed: i64,
    /// The episode's place among all that its seed can have.
    pub episode: usize,
    /// The policy that is measured. A league measures every seat, and so has none.
    pub policy: Option<String>,
    /// For one policy against a field, the seat that it holds.
    pub rotation: usize,
    /// The seed was played from that seat alone.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub one_seat: bool,
    /// That policy's score, unless the episode is unscored.
    pub score: Option<f64>,
    pub ticks: u32,
    /// The rule by which it ended. Version 0.1 did not store that.
    #[serde(default)]
    pub ending: Cow<'static, str>,
    /// The final hash, in hexadecimal.
    pub hash: String,
    pub seats: BySeat<SeatRow>,
}

impl Row {
    /// The form in which a row holds its hash.
    pub(crate) fn hash_text(hash: u64) -> String {
        format!("{hash:016x}")
    }

    pub fn is_unscored(&self) -> bool {
        self.seats.values().any(|seat| seat.forfeit)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SeatRow {
    pub policy: String,
    /// Empty in a game without roles.
    pub role: Cow<'static, str>,
    /// In an unscored episode, its score so far.
    pub score: f64,
    pub win: bool,
    /// It was out of the game before the end.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub out: bool,
    /// It ended the episode, under strict conditions.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub forfeit: bool,
    /// Turns on which the seat was asked for an order. A baseline is never asked.
    pub asked: u32,
    /// How many of those fell back, by cause.
    pub fallbacks: BTreeMap<Cause, u32>,
    pub repairs: u32,
    /// `None` for a seat that gave no reply, and in the rows of version 0.1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies: Option<Replies>,
    pub usage: Usage,
}

/// A seat's replies, as a strict league would judge them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replies {
    pub given: u32,
    pub refused: u32,
    pub first: Option<RefusedReply>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RefusedReply {
    pub wave: Option<u32>,
    pub turn: u32,
    pub why: String,
    /// Its beginning.
    pub text: String,
}

impl Replies {
    const QUOTED_RUNES: usize = 240;

    pub(crate) fn of(transcript: &[Exchange], seat: Seat) -> Option<Replies> {
        let mut replies = Replies::default();
        for exchange in transcript.iter().filter(|it| it.seat == seat) {
            let refusal = exchange.refusal();
            replies.given += u32::from(exchange.reply.is_some() || refusal.is_some());
            let Some(why) = refusal else { continue };
            replies.refused += 1;
            replies.first.get_or_insert_with(|| {
                let quote = |text| cogcade_engine::text::one_line(text, Replies::QUOTED_RUNES);
                let text = quote(exchange.reply.as_ref().map_or("", |it| &it.text));
                RefusedReply { wave: exchange.wave, turn: exchange.turn, why: quote(why), text }
            });
        }
        (replies.given > 0).then_some(replies)
    }
}

/// An episode that was played, here or elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EpisodeResult {
    pub row: Row,
    /// If recordings were asked for: present for an episode that could not be played again, if it
    /// is a loss or has no `answers`.
    pub recording: Option<Recording>,
    /// What programs and functions answered, as a transcript without the questions. The episode can
    /// be played again from that, at a small part of a recording's size.
    pub answers: Option<String>,
    /// Why a seat fell back, if one did.
    pub fallback: Option<String>,
    /// The first value that was repaired, if any was.
    pub repair: Option<String>,
}
