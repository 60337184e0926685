//! Results as a person reads them.

use std::collections::BTreeMap;

use cogcade_engine::{BySeat, Cause, Seat, State};
use cogcade_lab::win_shares;

use crate::terminal::table;

/// A count of turns that fell back, by cause.
#[derive(Clone, Default)]
struct Fallbacks {
    causes: BTreeMap<Cause, u64>,
    answered: u64,
}

impl Fallbacks {
    fn add(&mut self, state: &dyn State, seat: Seat) {
        let account = &state.ledger().seats[seat];
        for (&cause, &count) in &account.fallback_causes {
            *self.causes.entry(cause).or_default() += u64::from(count);
        }
        self.answered += u64::from(account.own_turns);
    }

    fn describe(&self) -> String {
        let fell_back: u64 = self.causes.values().sum();
        let causes: Vec<_> =
            self.causes.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
        match (fell_back, self.answered) {
            (0, 0) => "-".into(),
            (0, turns) => format!("0 of {turns}"),
            (_, 0) => format!("ALL {fell_back}: {}", causes.join(", ")),
            (_, answered) => {
                format!("{fell_back} of {}: {}", fell_back + answered, causes.join(", "))
            }
        }
    }
}

/// One episode's ending and a line for each seat.
pub fn episode(state: &dyn State) -> String {
    let ending = state.ending().map(|rule| format!("{} ({rule})", rule.reason()));
    let ending = ending.unwrap_or("unfinished".into());
    let ending = if state.is_finished() { ending.to_string() } else { "unfinished".into() };
    let stats = state.standing(Seat::ALL[0]).stats.into_iter().map(|(name, _)| name);
    let headings: Vec<_> = ["seat", "as", "name", "policy", "score", ""]
        .into_iter()
        .chain(stats)
        .chain(["fallbacks"])
        .collect();
    let rows = state.ledger().seats.iter().map(|(seat, account)| {
        let (standing, mut fallbacks) = (state.standing(seat), Fallbacks::default());
        fallbacks.add(state, seat);
        let mut row = vec![
            seat.to_string(),
            standing.alias,
            account.name.clone(),
            account.entrant.label.to_string(),
        ];
        row.push(format!("{:.3}", state.scores()[seat]));
        row.push(if state.is_finished() && state.wins()[seat] { "win" } else { "" }.into());
        row.extend(standing.stats.iter().map(|(_, value)| value.to_string()));
        row.push(fallbacks.describe());
        row
    });
    let (title, seed, ticks) = (state.info().title, state.seed(), state.tick());
    format!("{title}, seed {seed}: {ending} after {ticks} ticks\n\n{}", table(&headings, rows))
}

/// Running totals over many episodes with the same seating.
#[derive(Default)]
pub struct Totals {
    pub episodes: u64,
    pub ticks: u64,
    scores: BySeat<f64>,
    wins: BySeat<f64>,
    fallbacks: BySeat<Fallbacks>,
}

impl Totals {
    pub fn add(&mut self, state: &dyn State) {
        self.episodes += 1;
        self.ticks += u64::from(state.tick());
        let (scores, wins) = (state.scores(), win_shares(state.wins(), state.info().cooperative));
        for seat in Seat::ALL {
            self.scores[seat] += scores[seat];
            self.wins[seat] += wins[seat];
            self.fallbacks[seat].add(state, seat);
        }
    }

    pub fn table(&self, labels: &BySeat<String>) -> String {
        let episodes = self.episodes as f64;
        let rows = labels.iter().map(|(seat, label)| {
            let mean = format!("{:.3}", self.scores[seat] / episodes);
            let wins = format!("{:.1}%", 100.0 * self.wins[seat] / episodes);
            vec![seat.to_string(), label.clone(), mean, wins, self.fallbacks[seat].describe()]
        });
        table(&["seat", "policy", "mean score", "wins", "fallbacks"], rows)
    }
}
