//! The game as people are told it: its goal, how it went, and what each order does.

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{Choice, EndRule, Form, Seat};

use crate::config::Role;
use crate::order::Intent;
use crate::results::WINNING_PER_MILLE;
use crate::rules::{BREACH, Knights, Wave};

impl Knights {
    pub(crate) fn goal_in_words(&self) -> String {
        let task = if self.tuning().has_packs() {
            "Meet each announced pack at its gap in the east wall"
        } else {
            "Kill the zombies before they reach the gate in the west"
        };
        format!(
            "{task}: one breach or one fallen hero ends the wave for all. The team wins with {} \
             points, one for a kill and {} for a wave held to its end.",
            self.points_to_win(),
            self.tuning().clear_bonus,
        )
    }

    pub(crate) fn outcome_in_words(&self) -> String {
        let (kills, needed) = (self.battle.team_kills(), self.points_to_win());
        let bonus = self.tuning().clear_bonus as u32 * self.waves_cleared();
        let points = kills + bonus;
        let verdict = if self.is_won() { "enough" } else { "too few" };
        let sum = match bonus {
            0 => String::new(),
            _ => format!(" ({kills} for kills, {bonus} for holding out)"),
        };
        let waves =
            self.waves.iter().zip(1..).map(|(wave, number)| self.wave_in_words(number, wave));
        let total = format!("Points: {points}{sum}, which is {verdict}; a win takes {needed}.");
        waves.chain([total]).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn wave_in_words(&self, number: u32, wave: &Wave) -> String {
        let seconds = wave.ticks / TICKS_PER_SECOND;
        let course = match (wave.end_rule, wave.casualty) {
            (EndRule::FullTime, _) => "held".into(),
            (BREACH, _) => format!("lost when the gate was breached at {seconds} s"),
            (EndRule::Named(_), Some(seat)) => {
                format!("lost when {} fell at {seconds} s", self.scenario().cast[seat].alias)
            }
            _ => "stopped".into(),
        };
        format!("Wave {number} was {course}, with {} slain.", wave.kills)
    }

    fn points_to_win(&self) -> u64 {
        let full = self.tuning().max_games as u64 * self.tuning().round_target as u64;
        (full * WINNING_PER_MILLE as u64).div_ceil(1000)
    }

    /// `hold` comes first, so that a click on the board sends the hero there.
    pub(crate) fn order_form(&self, seat: Seat) -> Form {
        let (intercept, focus) = match self.scenario().cast[seat].role() {
            Role::Knight => (
                "Charge the zombie that is nearest the gate.",
                "Charge whichever zombie is nearest the place that you pick.",
            ),
            Role::Archer => (
                "Get in front of the zombie that is nearest the gate, and shoot.",
                "Find a line of fire to whichever zombie is nearest the place that you pick.",
            ),
        };
        let hold = "Walk to the place that you pick, and fight whatever comes near.";
        let screen = "Stand between the gate and the zombie that is nearest to it.";
        let fall_back = "Run to the yard by the gate, level with the place that you pick, and do \
                         not attack.";
        let or_wait =
            |task| format!("{task} While there is none, wait at the place that you pick.");
        let choices = [
            Choice::new(Intent::Hold, hold).uses(&["target", "face"]),
            Choice::new(Intent::Intercept, or_wait(intercept)).uses(&["target"]),
            Choice::new(Intent::Focus, focus).uses(&["target"]),
            Choice::new(Intent::Screen, or_wait(screen)).uses(&["target"]),
            Choice::new(Intent::FallBack, fall_back).uses(&["target"]),
            Choice::new(Intent::Regroup, "Walk to the middle of the other three heroes."),
        ];
        Form::default().choices("intent", choices)
    }
}
