//! The two accounts of a game: rows for the events file, and events for the broadcast.

use cogcade_engine::{Decisions, EndRule, Event, Events, Flag, Phase, Value, object, to_value};
use serde::Serialize;
use serde_json::json;

use crate::geometry::{Direction, Side};
use crate::hash::side_word;
use crate::order::Order;
use crate::people::culprit;
use crate::rules::{BallId, Bricks, Cabinet, Ending, Happening, Journal, LAST_STANDING};

/// A line of the events file, less its tick and kind.
#[derive(Clone, Copy, Default)]
struct Row<'a> {
    side: Option<Side>,
    by: Option<Side>,
    ball: Option<BallId>,
    amount: i64,
    detail: &'a str,
    x: i32,
    y: i32,
}

/// Marks a beat as this side's loss, and as the doing of any rival that touched the ball last.
fn loss(beat: Event, flag: Flag, side: Side, by: Option<Side>) -> Event {
    beat.flag(flag).against(side.index()).by(by.filter(|&by| by != side).map(Side::index)).public()
}

/// Writes the events of the step that starts at `tick`.
struct Reporter<'a> {
    events: &'a mut Events,
    tick: u32,
}

impl Reporter<'_> {
    fn log(&mut self, kind: &str, row: Row) {
        self.events.log(|| {
            json!({
                "tick": self.tick, "kind": kind,
                "cabinet": side_word(row.side), "alias": row.side.map_or("", Side::alias),
                "by": side_word(row.by), "ball": row.ball.map_or(-1, |ball| ball as i64),
                "amount": row.amount, "detail": row.detail, "x": row.x, "y": row.y,
            })
        });
    }

    /// The broadcast dates an event by the first frame that shows it.
    fn event(&self, kind: &'static str, side: Option<Side>, fields: impl Serialize) -> Event {
        let owner = side.map(|side| json!({ "cabinet": side.index(), "team": side.team() }));
        let mut event = Event::new(self.tick + 1, kind, owner.unwrap_or(Value::Null));
        event.fields.extend(object(to_value(&fields)));
        event
    }

    fn show(&mut self, event: Event) {
        self.events.show(|| event);
    }

    fn phase(&mut self, phase: Phase, detail: &str) {
        self.log("phase", Row { amount: phase.number().into(), detail, ..Row::default() });
        self.show(self.event("phase", None, json!({ "ph": phase })));
    }

    fn happening(&mut self, game: &Cabinet, ball: BallId, happening: Happening) {
        let defenders = &game.board.defenders;
        let row = |side, amount: i32| Row {
            side,
            ball: Some(ball),
            amount: amount.into(),
            ..Row::default()
        };
        match happening {
            Happening::Serve { direction } => {
                self.log("serve", row(None, direction.index()));
                self.show(self.event(
                    "serve",
                    None,
                    json!({ "ball": ball, "dir": direction.index() }),
                ));
            }
            Happening::NearMiss { side, gap } => {
                self.log("near_miss", row(Some(side), gap));
                let event = self.event("near_miss", Some(side), json!({ "ball": ball }));
                self.show(event.caption(format!("{ball} slips past {side}'s bar")).public());
            }
            Happening::Save { side, speed, at } => {
                self.log("save", Row { x: at.x, y: at.y, ..row(Some(side), speed) });
                self.show(self.event(
                    "save",
                    Some(side),
                    json!({ "count": defenders[side].saves }),
                ));
            }
            Happening::Catch { side } => {
                self.log("catch", row(Some(side), 0));
                let event = self.event("catch", Some(side), ());
                self.show(event.caption(format!("{side} catches {ball}")).public());
            }
            Happening::Release { side, lean } => {
                // The format gives the heading as if every bar were RED's.
                self.log("release", row(Some(side), Direction::fan(Side::Red, lean).index()));
                let mut event = self.event("release", None, json!({ "ball": ball }));
                if game.board.ball(ball).is_fireball {
                    event = event.caption(format!("{side} throws a fireball")).notable().public();
                }
                self.show(event);
            }
            Happening::Chip { side, by, column, left } => {
                self.log("chip", Row { by, ..row(Some(side), column as i32) });
                if let Some(scorer) = by.filter(|&by| by != side) {
                    let count = defenders[scorer].chips;
                    self.show(self.event("chip", Some(scorer), json!({ "count": count })));
                }
                self.broken_brick(side, by, column, left);
            }
            Happening::Steal { side, from } => {
                let lives = defenders[side].lives.cast_signed();
                self.log("steal", row(Some(side), lives));
                let caption = format!("{side}'s fireball steals that life from {from}");
                self.show(self.event("steal", Some(side), ()).caption(caption).public());
            }
            Happening::Concede { side, by, lives, bricks } => {
                self.log("concede", Row { by, ..row(Some(side), lives.cast_signed()) });
                let caption = match by {
                    Some(by) if by == side => format!("{side} scores on itself ({lives} left)"),
                    Some(by) => format!("{by} scores on {side} ({lives} left)"),
                    None => format!("{side} lets in a serve ({lives} left)"),
                };
                let event = self.event("concede", Some(side), json!({ "livesLeft": lives }));
                self.show(loss(event.beat(caption), Flag::Gain, side, by));
                if lives == 0 {
                    self.elimination(game, side, by, bricks);
                }
            }
        }
    }

    fn broken_brick(&mut self, side: Side, by: Option<Side>, column: usize, left: Bricks) {
        let row = Row { side: Some(side), ..Row::default() };
        if !left.columns()[column] {
            self.log("breach", Row { amount: column as i64, ..row });
            let event = self.event("breach", Some(side), json!({ "col": column }));
            let event = event.beat(format!("A hole opens in {side}'s wall"));
            self.show(loss(event, Flag::Warning, side, by));
        }
        if left.count() == 0 {
            self.log("wall_down", row);
            self.show(
                self.event("wall_down", Some(side), ())
                    .caption(format!("{side}'s wall is down"))
                    .public(),
            );
        }
    }

    fn elimination(&mut self, game: &Cabinet, side: Side, by: Option<Side>, bricks: Bricks) {
        self.log(
            "eliminated",
            Row { side: Some(side), amount: self.tick.into(), ..Row::default() },
        );
        // Spectators see the wall go too, which is no news of its own.
        for (column, _) in bricks.columns().into_iter().enumerate().filter(|&(_, stood)| stood) {
            self.show(self.event("breach", Some(side), json!({ "col": column })));
        }
        if bricks.count() > 0 {
            self.show(self.event("wall_down", Some(side), ()));
        }
        let placement = game.due_end().map_or(0, |_| game.board.placements()[side]);
        let event = self.event("eliminated", Some(side), json!({ "placement": placement }));
        let caption = format!("{side} is knocked out by {}", culprit(side, by));
        self.show(loss(event.beat(caption), Flag::Out, side, by));
    }
}

impl Cabinet {
    pub(crate) fn report_start(&self, events: &mut Events) {
        if events.wanted() {
            Reporter { events, tick: self.board.tick }.phase(Phase::Playing, "playing");
        }
    }

    pub(crate) fn report_turn(&self, decisions: &Decisions<Order>, events: &mut Events) {
        let mut reporter = Reporter { events, tick: self.board.tick };
        for (seat, decision) in decisions.iter() {
            let (side, Order { stance, say, .. }) = (self.seating[seat], &decision.order);
            let (amount, detail) = (self.turn_number().into(), stance.mode.name());
            reporter.log("stance", Row { side: Some(side), amount, detail, ..Row::default() });
            if !say.is_empty() {
                let event = reporter.event("say", Some(side), json!({ "say": say }));
                reporter.show(event.caption(format!("{side}: {say}")));
            }
        }
    }

    pub(crate) fn report_play(&self, journal: &Journal, events: &mut Events) {
        let mut reporter = Reporter { events, tick: self.board.tick };
        for &(ball, happening) in journal.entries() {
            reporter.happening(self, ball, happening);
        }
        if (self.elapsed() + 1).is_multiple_of(self.config.turn_ticks) {
            reporter.show(reporter.event(
                "turn_end",
                None,
                json!({ "turn": self.turn_number() + 1 }),
            ));
        }
    }

    pub(crate) fn report_end(&self, &Ending { rule, winner, .. }: &Ending, events: &mut Events) {
        if !events.wanted() {
            return;
        }
        let mut reporter = Reporter { events, tick: self.board.tick };
        if rule == LAST_STANDING {
            reporter.log("last_standing", Row::default());
            let event = reporter.event("last_standing", Some(winner), ());
            reporter.show(
                event
                    .beat(format!("{winner} outlasts them all"))
                    .flag(Flag::End)
                    .by(winner.index())
                    .public(),
            );
        }
        reporter.phase(Phase::GameOver, rule.name());
        let how = match rule {
            EndRule::Named(_) => "",
            EndRule::FullTime => " at full time",
            EndRule::WallClock => " as the host's clock runs out",
            EndRule::SimFault | EndRule::HostError => " as a fault stops the game",
        };
        let team = winner.team();
        let over =
            json!({ "winner": team, "draw": false, "endRule": rule, "reason": rule.reason() });
        let event = reporter.event("over", None, over).beat(format!("{winner} wins{how}"));
        reporter.show(event.flag(Flag::End).by(winner.index()).public());
        reporter.show(reporter.event("gameover", None, json!({ "winner": team, "draw": false })));
    }
}
