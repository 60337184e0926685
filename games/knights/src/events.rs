//! The spectators' feed and the analysis log.

use std::collections::VecDeque;

use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{Decision, EndRule, Event, Events, Flag, Rules, Seat, Value, object};
use serde_json::json;

use crate::config::Role;
use crate::geometry::Point;
use crate::order::Order;
use crate::rules::roster::Shout;
use crate::rules::{Incident, Knights};

/// The least number of ticks between two events of a kind.
const SPAWN_SPACING: u32 = 12;
const LUNGE_SPACING: u32 = 24;
/// How many wounds the picture remembers.
const MOST_WOUNDS: usize = 96;

/// What this wave's spectators have been shown. It is kept even with nobody watching, so that a
/// seek gives the same events and picture as playing through.
#[derive(Clone, Debug, Default)]
pub struct Chronicle {
    spawned: u32,
    unannounced_spawns: u32,
    next_spawn_tick: u32,
    next_lunge_tick: u32,
    /// When a zombie got through the wall, for as long as any is through it.
    rush_tick: Option<u32>,
    /// Oldest first.
    pub wounds: VecDeque<Wound>,
    pub wound_count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Wound {
    pub tick: u32,
    pub at: Point,
    pub by: Seat,
    pub is_fatal: bool,
}

impl Knights {
    pub(crate) fn announce_phase(&self, events: &mut Events) {
        let phase = self.phase();
        events.show(|| Event::new(self.tick, "phase", json!({ "phase": phase })));
        let details = || json!({ "weapon": phase, "amount": phase.number() });
        events.log(|| self.row("phase", None, Point::ZERO, details()));
    }

    pub(crate) fn announce_wave_start(&mut self, events: &mut Events) {
        self.chronicle = Chronicle::default();
        let (wave, waves) = (self.wave_number, self.tuning().max_games);
        events.show(|| {
            Event::new(self.tick, "wavestart", json!({ "wave": wave, "waves": waves }))
                .beat(format!("Wave {wave} of {waves} begins"))
                .flag(Flag::Round)
                .public()
        });
    }

    pub(crate) fn announce_wave_over(&self, end_rule: EndRule, events: &mut Events) {
        let (wave, horde) = (self.wave_number, &self.battle.horde);
        let flag = if self.ending().is_some() { Flag::End } else { Flag::Round };
        events.show(|| {
            let fields = json!({
                "wave": wave, "waves": self.tuning().max_games, "endRule": end_rule,
                "reason": self.reason(), "kills": horde.killed,
                "teamKills": self.battle.team_kills(), "cleared": self.waves_cleared(),
                "ticks": self.elapsed(), "closestCallPx": horde.closest_call,
            });
            let caption = match self.ended_wave() {
                Some(ended) => self.wave_in_words(wave, ended),
                None => format!("Wave {wave} was stopped."),
            };
            Event::new(self.tick, "waveover", fields).beat(caption).flag(flag).public()
        });
    }

    pub(crate) fn announce_order(
        &self,
        seat: Seat,
        decision: &Decision<Order>,
        events: &mut Events,
    ) {
        events.log(|| {
            let (turn, note) = (self.turn_number(), &decision.order.note);
            let details = json!({ "weapon": decision.source, "amount": turn, "content": note });
            self.row("directive", Some(seat), self.battle.heroes[seat].at, details)
        });
    }

    pub(crate) fn announce_shout(&self, Shout { seat, text, at, .. }: Shout, events: &mut Events) {
        events.log(|| self.row("shout", Some(seat), at, json!({ "content": text })));
    }

    /// Reports a tick of fighting.
    #[inline]
    pub(crate) fn announce_fighting(&mut self, events: &mut Events) {
        self.announce_spawns(events);
        for incident in &self.battle.incidents {
            if let &Incident::Hit { by, at, hp, .. } = incident {
                self.chronicle.remember(Wound { tick: self.tick, at, by, is_fatal: hp <= 0 });
            }
        }
        if events.wanted() {
            Seat::ALL.into_iter().for_each(|seat| self.announce_attacks(seat, events));
        }
        self.announce_lunge(events);
        if self.tuning().zombie_rush_speed > 0 {
            let is_on = self.battle.horde.zombies.iter().any(|it| self.tuning().rushes_at(it.at));
            self.chronicle.rush_tick = is_on.then(|| self.chronicle.rush_tick.unwrap_or(self.tick));
        }
        if events.wanted() {
            self.announce_dangers(events);
            self.battle.incidents.iter().for_each(|&incident| self.log_incident(incident, events));
        }
    }

    #[inline]
    fn announce_spawns(&mut self, events: &mut Events) {
        let (chronicle, horde) = (&mut self.chronicle, &self.battle.horde);
        let fresh = horde.spawned - std::mem::replace(&mut chronicle.spawned, horde.spawned);
        chronicle.unannounced_spawns += fresh;
        if fresh > 0 && self.tick >= chronicle.next_spawn_tick {
            chronicle.next_spawn_tick = self.tick + SPAWN_SPACING;
            let (count, alive) =
                (std::mem::take(&mut chronicle.unannounced_spawns), horde.zombies.len());
            let fields = || json!({ "count": count, "alive": alive, "spawned": horde.spawned });
            events.show(|| Event::new(self.tick, "spawn", fields()));
        }
    }

    #[inline]
    fn announce_lunge(&mut self, events: &mut Events) {
        let mut zombies = self.battle.horde.zombies.iter();
        if self.tick >= self.chronicle.next_lunge_tick
            && let Some((zombie, prey)) = zombies.find_map(|it| Some((it.id, it.lunging_at?)))
        {
            self.chronicle.next_lunge_tick = self.tick + LUNGE_SPACING;
            let alias = self.scenario().cast[prey].alias;
            let fields = || json!({ "zombie": zombie, "at": alias, "atSlot": prey });
            events.show(|| Event::new(self.tick, "lunge", fields()).notable());
        }
    }

    fn announce_attacks(&self, seat: Seat, events: &mut Events) {
        let (alias, incidents) = (self.scenario().cast[seat].alias, &self.battle.incidents);
        let event = |kind, details: Value| {
            let fields = json!({ "by": seat, "byAlias": alias, "role": alias.role });
            Event::new(self.tick, kind, merged(fields, details))
        };
        if incidents.iter().any(|it| matches!(it, Incident::Attack { by } if *by == seat)) {
            events.show(|| match alias.role {
                Role::Knight => event("swing", json!({ "aim": self.battle.heroes[seat].aim })),
                Role::Archer => event("shot", json!({})),
            });
        }
        let slain = incidents.iter().filter_map(|incident| match *incident {
            Incident::Hit { by, zombie, hp: ..=0, .. } if by == seat => Some(zombie),
            _ => None,
        });
        if let Some((earlier, zombie)) = slain.enumerate().last() {
            events.show(|| {
                let details = json!({
                    "zombie": zombie, "kills": self.battle.tallies[seat].kills,
                    "teamKills": self.battle.team_kills(), "alive": self.battle.horde.zombies.len(),
                });
                let deed = if alias.role == Role::Knight { "fells" } else { "shoots" };
                let caption = match earlier {
                    0 => format!("{alias} {deed} a zombie"),
                    _ => format!("{alias} {deed} {} zombies at once", earlier + 1),
                };
                event("kill", details).caption(caption).notable().by(seat.index()).public()
            });
        }
    }

    fn announce_dangers(&self, events: &mut Events) {
        let (tick, horde) = (self.tick, &self.battle.horde);
        if self.chronicle.rush_tick == Some(tick) {
            let caption = "A zombie is through the wall, and rushes the gate";
            events.show(|| {
                Event::new(tick, "rush", json!({})).beat(caption).flag(Flag::Warning).public()
            });
        }
        if horde.alarm_tick == Some(tick) {
            let (gate_px, alive) = (horde.closest_call, horde.zombies.len());
            events.show(|| {
                let fields = json!({ "gate_px": gate_px, "tick": tick, "alive": alive });
                Event::new(tick, "closecall", fields)
                    .beat(format!("A zombie is {gate_px} px from the gate"))
                    .flag(Flag::Warning)
                    .public()
            });
        }
        if let Some(seat) = self.battle.casualty {
            let (alias, kills) =
                (self.scenario().cast[seat].alias, self.battle.tallies[seat].kills);
            events.show(|| {
                let fields =
                    json!({ "who": seat, "alias": alias, "role": alias.role, "kills": kills });
                Event::new(tick, "casualty", fields)
                    .beat(format!("{alias} falls"))
                    .flag(Flag::Out)
                    .against(seat.index())
                    .public()
            });
        }
        if let Some(Incident::Breach { zombie, .. }) = self.battle.incidents.last() {
            events.show(|| {
                Event::new(tick, "breach", json!({ "zombie": zombie }))
                    .beat("The gate is breached")
                    .flag(Flag::Out)
                    .public()
            });
        }
    }

    fn log_incident(&self, incident: Incident, events: &mut Events) {
        let mut log =
            |kind, source, at, details| events.log(|| self.row(kind, source, at, details));
        let (cast, heroes) = (&self.scenario().cast, &self.battle.heroes);
        match incident {
            Incident::Attack { .. } => {}
            Incident::Sweep { by, aim } => {
                let details = json!({ "weapon": Role::Knight, "heading_brads": aim });
                log("swing", Some(by), heroes[by].at, details);
            }
            Incident::Hit { by, zombie, at, damage, hp } => {
                let weapon = cast[by].role();
                let details = json!({ "weapon": weapon, "amount": damage, "hp": hp.max(0) });
                log("zombie_hit", Some(by), at, details);
                if hp <= 0 {
                    log("zombie_kill", Some(by), at, json!({ "weapon": weapon, "amount": zombie }));
                }
            }
            Incident::Death { hero, zombie } => {
                log("death", Some(hero), heroes[hero].at, json!({}));
                log("hero_death", Some(hero), heroes[hero].at, json!({ "amount": zombie }));
            }
            Incident::CloseCall { zombie, at } => {
                let distance = self.battle.horde.closest_call;
                log("close_call", None, at, json!({ "amount": distance, "hp": zombie }));
            }
            Incident::Breach { zombie, at } => log("breach", None, at, json!({ "amount": zombie })),
        }
    }

    /// A row of the analysis log. Every row has every key.
    fn row(&self, kind: &str, source: Option<Seat>, at: Point, details: Value) -> Value {
        let blank = json!({
            "tick": self.tick, "kind": kind, "source": seat_or_none(source),
            "target": -1, "weapon": "", "amount": 0, "hp": -1, "blocked": 0,
            "x": f64::from(at.x), "y": f64::from(at.y), "action_id": 0, "heading_brads": -1,
            "distance": 0.0, "item": "", "content": "", "damages": [],
        });
        merged(blank, details)
    }
}

impl Chronicle {
    fn remember(&mut self, wound: Wound) {
        if self.wounds.len() == MOST_WOUNDS {
            self.wounds.pop_front();
        }
        self.wounds.push_back(wound);
        self.wound_count += 1;
    }
}

fn merged(base: Value, details: Value) -> Value {
    object(base).into_iter().chain(object(details)).collect()
}
