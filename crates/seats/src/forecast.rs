//! What episodes are likely to cost in model calls, before any is made.

use std::fmt;
use std::iter::Sum;

use cogcade_engine::{BySeat, Episode, Seat};

use crate::conditions::Conditions;
use crate::model::{Price, estimate_tokens};
use crate::policy::Policy;
use crate::prompt::{Messages, messages};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    pub calls: f64,
    pub input_tokens: f64,
    pub output_tokens: f64,
    /// `None` unless every model has a price.
    pub dollars: Option<f64>,
}

impl Forecast {
    /// Episodes differ in length, so a forecast for many goes by this many.
    pub const SAMPLED_EPISODES: usize = 16;

    /// Plays the episode with the default baseline standing in for each seat that would be asked,
    /// and measures what the prompts would have been sent. A reply is taken to be one bare order.
    pub(crate) fn of(
        mut episode: Box<dyn Episode>,
        policies: BySeat<&Policy>,
        conditions: &Conditions,
        prices: BySeat<Option<&Price>>,
    ) -> Forecast {
        let mut calls = Vec::new();
        episode.advance();
        while !episode.state().is_finished() {
            for seat in Seat::ALL {
                if let Policy::Prompt { text, .. } = policies[seat]
                    && episode.owes(seat)
                {
                    let (state, reply) = (episode.state(), episode.baseline_order(0, seat));
                    let briefing = conditions.briefing_for(state, seat);
                    let Messages { system, user } =
                        messages(&briefing, text, &state.view(seat), None);
                    let input_tokens = estimate_tokens(&system) + estimate_tokens(&user);
                    let output_tokens = estimate_tokens(&reply.to_string());
                    calls.push(Forecast {
                        calls: 1.0,
                        input_tokens: input_tokens as f64,
                        output_tokens: output_tokens as f64,
                        dollars: prices[seat].map(|it| it.of(input_tokens, output_tokens)),
                    });
                }
                episode.fall_back(seat);
            }
            episode.advance();
        }
        calls.into_iter().sum()
    }

    /// What to tell a user before the first call.
    pub fn sentence(self) -> String {
        format!("With short replies and none cached, expect {self}.")
    }

    pub fn times(self, factor: f64) -> Forecast {
        Forecast {
            calls: self.calls * factor,
            input_tokens: self.input_tokens * factor,
            output_tokens: self.output_tokens * factor,
            dollars: self.dollars.map(|dollars| dollars * factor),
        }
    }
}

impl Sum for Forecast {
    fn sum<I: Iterator<Item = Forecast>>(parts: I) -> Forecast {
        parts.fold(Forecast { dollars: Some(0.0), ..Forecast::default() }, |sum, part| Forecast {
            calls: sum.calls + part.calls,
            input_tokens: sum.input_tokens + part.input_tokens,
            output_tokens: sum.output_tokens + part.output_tokens,
            dollars: sum.dollars.zip(part.dollars).map(|(sum, part)| sum + part),
        })
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [calls, read, written] =
            [self.calls, self.input_tokens, self.output_tokens].map(rounded);
        write!(f, "about {calls} calls, {read} tokens in and {written} out")?;
        self.dollars.map_or(Ok(()), |dollars| write!(f, ", or {}", in_dollars(dollars)))
    }
}

/// To two figures, since a forecast is no better than that.
fn rounded(count: f64) -> String {
    let unit = 10f64.powf((count.log10().floor() - 1.0).max(0.0));
    match (count / unit).round() * unit {
        large if large >= 1e6 => format!("{} million", large / 1e6),
        count => count.to_string(),
    }
}

/// A sum that is less than a few cents keeps enough places to be told from nothing.
pub fn in_dollars(dollars: f64) -> String {
    if dollars < 0.1 { format!("${dollars:.4}") } else { format!("${dollars:.2}") }
}
