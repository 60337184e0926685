//! The game's own keys in a spectator's chrome.

use cogcade_engine::seat::seat_or_none;
use cogcade_engine::{EndRule, Ledger, Object, Phase, Rules, Seat, Value, object};
use serde_json::json;

use crate::config::Team;
use crate::original::records::DirectiveRecord;
use crate::rules::Knights;

pub fn of(game: &Knights, ledger: &Ledger) -> Object {
    let (tuning, names) = (game.tuning(), ledger.seats.map(|account| account.name.as_str()));
    let mut chrome = object(json!({
        "teams": {
            "red": game.team_chrome(Team::Red, ledger),
            "blue": game.team_chrome(Team::Blue, ledger),
        },
        "roster": Seat::ALL.map(|seat| game.roster_chrome(seat, names[seat])),
        "wave": game.wave_number, "waves": tuning.max_games, "turnTicks": tuning.turn_ticks,
        "turn": (game.fought_ticks() / tuning.turn_ticks as u32).min(tuning.turns()),
        "turns": tuning.turns(), "directives": game.recent_directives(),
        "heroes": Seat::ALL.map(|seat| game.hero_chrome(seat, names[seat])),
        "horde": game.horde_chrome(),
    }));
    if game.phase() == Phase::GameOver {
        chrome.insert("over".into(), game.over_chrome());
    }
    chrome
}

impl Knights {
    fn lives_left(&self, seat: Seat) -> i32 {
        self.tuning().lives - i32::from(self.battle.heroes[seat].fallen)
    }

    fn team_chrome(&self, team: Team, ledger: &Ledger) -> Value {
        let seats =
            || Seat::ALL.into_iter().filter(|&seat| self.scenario().cast[seat].team == team);
        json!({
            "lives": seats().map(|seat| self.lives_left(seat)).sum::<i32>(),
            "policies": seats().map(|seat| &ledger.seats[seat].name).collect::<Vec<_>>(),
            "kills": seats().map(|seat| self.battle.tallies[seat].kills).sum::<u32>(),
            "down": seats().filter(|&seat| self.battle.heroes[seat].fallen).count(),
            "cogs": seats().count(),
        })
    }

    fn roster_chrome(&self, seat: Seat, name: &str) -> Value {
        let (part, hero) = (self.scenario().cast[seat], self.battle.heroes[seat]);
        json!({
            "s": seat, "team": part.team, "name": name, "pol": name, "col": part.colour,
            "alive": !hero.fallen, "lives": self.tuning().lives - 1,
            "hp": if hero.fallen { 0 } else { self.tuning().hit_points },
            "k": hero.wave_kills, "d": u8::from(hero.fallen), "alias": part.alias, "seat": seat,
        })
    }

    fn hero_chrome(&self, seat: Seat, name: &str) -> Value {
        let (alias, tally) = (self.scenario().cast[seat].alias, self.battle.tallies[seat]);
        let fallen = self.battle.heroes[seat].fallen;
        let fell_at = self.wave_start.filter(|_| fallen).map(|start| start + self.fought_ticks());
        json!({
            "seat": seat, "alias": alias, "role": alias.role, "name": name, "alive": !fallen,
            "kills": tally.kills, "hits": tally.hits, "shots": tally.shots,
            "fellAt": fell_at.map_or(-1, i64::from),
        })
    }

    /// This wave's last two turns.
    fn recent_directives(&self) -> Vec<DirectiveRecord<'_>> {
        let directives = self.directives.earlier.iter().chain(self.directives.latest.iter());
        directives
            .filter_map(|(seat, directive)| {
                let directive = directive.as_ref().filter(|it| it.wave == self.wave_number)?;
                Some(DirectiveRecord::new(seat, self.scenario().cast[seat].alias, directive))
            })
            .collect()
    }

    fn horde_chrome(&self) -> Value {
        let (tuning, horde, pressure) = (self.tuning(), &self.battle.horde, self.pressure());
        json!({
            "alive": pressure.alive, "spawned": horde.spawned, "killed": horde.killed,
            "teamKills": self.battle.team_kills(), "leaderGatePx": pressure.leader_gate_px,
            "pressurePct": pressure.leader_pct, "spawnGatePx": self.scenario().march.spawn_distance,
            "closestCallPx": horde.closest_call,
            "closestCallTick": horde.closest_call_tick.map_or(-1, i64::from),
            "closeCallPx": tuning.close_call_px, "gateX": tuning.gate_x,
            "breachX": tuning.zombie_spawn_x, "wavesCleared": self.waves_cleared(),
            "teamScore": self.team_score(), "roundTarget": tuning.round_target,
            "clearBonus": tuning.clear_bonus,
            "spawnRatePerMille": tuning.spawn_rate(self.fought_ticks()),
        })
    }

    fn over_chrome(&self) -> Value {
        let log = self.waves.iter().zip(1..).map(|(wave, number)| {
            json!({
                "wave": number, "ticks": wave.ticks, "endRule": wave.end_rule, "kills": wave.kills,
                "closestCallPx": wave.closest_call,
            })
        });
        json!({
            // Viewers made for the original's two-team ancestor need a winner.
            "winner": Team::Red, "draw": false, "endRule": self.end_rule(), "reason": self.reason(),
            "wave": self.wave_number, "waves": self.tuning().max_games,
            "teamKills": self.battle.team_kills(), "wavesCleared": self.waves_cleared(),
            "teamScore": self.team_score(),
            "casualty": seat_or_none(self.battle.casualty),
            "closestCallPx": self.battle.horde.closest_call,
            "timeLimit": self.end_rule() == EndRule::FullTime, "waveLog": log.collect::<Vec<_>>(),
        })
    }
}
