//! The scoreboard around the picture.

use cogcade_engine::{
    Audience, Ledger, Object, Phase, Rules, Seat, Spectacle, Standing, Timeline, Value, object,
};
use cogcade_sprite::Scene;
use serde_json::json;

use crate::art::HERO_COLOURS;
use crate::config::Team;
use crate::geometry::Point;
use crate::order::{Intent, Order};
use crate::records::DirectiveRecord;
use crate::rules::{EndRule, Knights, TICKS_PER_SECOND};

impl Spectacle for Knights {
    fn draw(&self, audience: Audience, scene: &mut Scene) {
        crate::scene::draw(self, audience, scene);
    }

    fn timeline(&self) -> Timeline {
        let play_ticks = self.tuning().max_ticks as u32;
        let countdown = if self.phase() == Phase::Lobby { self.countdown as u32 } else { 0 };
        Timeline {
            play_ticks,
            ticks_left: play_ticks.saturating_sub(self.fought_ticks()),
            lobby_seconds: countdown.div_ceil(TICKS_PER_SECOND),
            ..Timeline::default()
        }
    }

    fn standing(&self, seat: Seat) -> Standing {
        let (part, tally) = (self.setup().cast[seat], self.battle.tallies[seat]);
        let stats = [("kills", tally.kills), ("hits", tally.hits), ("shots", tally.shots)];
        Standing {
            place: seat.index(),
            alias: part.alias.to_string(),
            team: part.team.name(),
            role: part.role().name(),
            colour: HERO_COLOURS[seat],
            alive: !self.battle.heroes[seat].fallen,
            stats: stats.map(|(name, count)| (name, count.into())).into(),
        }
    }

    fn describe(order: &Order) -> (String, String) {
        let Point { x, y } = order.target;
        let summary = match order.intent {
            Intent::Intercept => "intercept the leader".into(),
            Intent::Hold => format!("hold at {x}, {y}"),
            Intent::Screen => "screen the leader".into(),
            Intent::Focus => format!("focus near {x}, {y}"),
            Intent::FallBack => "fall back".into(),
            Intent::Regroup => "regroup".into(),
        };
        (summary, order.note.to_string())
    }

    fn lead(&self) -> Vec<i64> {
        let kills = self.tuning().score_per_mille(self.battle.team_kills(), 0) / 10;
        vec![kills, if self.wave_start.is_some() { self.pressure().leader_pct.into() } else { 0 }]
    }

    fn chrome(&self, ledger: &Ledger, _shown: Option<&Self>) -> Object {
        let (tuning, names) = (self.tuning(), ledger.seats.map(|account| account.name.as_str()));
        let mut chrome = object(json!({
            "teams": {
                "red": self.team_chrome(Team::Red, ledger),
                "blue": self.team_chrome(Team::Blue, ledger),
            },
            "roster": Seat::ALL.map(|seat| self.roster_chrome(seat, names[seat])),
            "wave": self.wave_number, "waves": tuning.max_games, "turnTicks": tuning.turn_ticks,
            "turn": (self.fought_ticks() / tuning.turn_ticks as u32).min(tuning.turns()),
            "turns": tuning.turns(), "directives": self.recent_directives(),
            "heroes": Seat::ALL.map(|seat| self.hero_chrome(seat, names[seat])),
            "horde": self.horde_chrome(),
        }));
        if self.phase() == Phase::GameOver {
            chrome.insert("over".into(), self.over_chrome());
        }
        chrome
    }
}

impl Knights {
    /// The wave's clock, which stops when the wave does.
    pub(crate) fn fought_ticks(&self) -> u32 {
        self.ended_wave().map_or(self.elapsed(), |wave| wave.ticks)
    }

    fn lives_left(&self, seat: Seat) -> i32 {
        self.tuning().lives - i32::from(self.battle.heroes[seat].fallen)
    }

    fn team_chrome(&self, team: Team, ledger: &Ledger) -> Value {
        let seats = || Seat::ALL.into_iter().filter(|&seat| self.setup().cast[seat].team == team);
        json!({
            "lives": seats().map(|seat| self.lives_left(seat)).sum::<i32>(),
            "policies": seats().map(|seat| &ledger.seats[seat].name).collect::<Vec<_>>(),
            "kills": seats().map(|seat| self.battle.tallies[seat].kills).sum::<u32>(),
            "down": seats().filter(|&seat| self.battle.heroes[seat].fallen).count(),
            "cogs": seats().count(),
        })
    }

    fn roster_chrome(&self, seat: Seat, name: &str) -> Value {
        let (part, hero) = (self.setup().cast[seat], self.battle.heroes[seat]);
        json!({
            "s": seat, "team": part.team, "name": name, "pol": name, "col": part.colour,
            "alive": !hero.fallen, "lives": self.tuning().lives - 1,
            "hp": if hero.fallen { 0 } else { self.tuning().hit_points },
            "k": hero.wave_kills, "d": u8::from(hero.fallen), "alias": part.alias, "seat": seat,
        })
    }

    fn hero_chrome(&self, seat: Seat, name: &str) -> Value {
        let (alias, tally) = (self.setup().cast[seat].alias, self.battle.tallies[seat]);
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
        let directives = self.command.earlier.iter().chain(self.command.latest.iter());
        directives
            .filter_map(|(seat, directive)| {
                let directive = directive.as_ref().filter(|it| it.wave == self.wave_number)?;
                Some(DirectiveRecord::new(seat, self.setup().cast[seat].alias, directive))
            })
            .collect()
    }

    fn horde_chrome(&self) -> Value {
        let (tuning, horde, pressure) = (self.tuning(), &self.battle.horde, self.pressure());
        json!({
            "alive": pressure.alive, "spawned": horde.spawned, "killed": horde.killed,
            "teamKills": self.battle.team_kills(), "leaderGatePx": pressure.leader_gate_px,
            "pressurePct": pressure.leader_pct, "spawnGatePx": self.setup().march.spawn_distance,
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
            "casualty": self.battle.casualty.map_or(-1, |seat| seat.index() as i32),
            "closestCallPx": self.battle.horde.closest_call,
            "timeLimit": self.end_rule() == EndRule::FullTime, "waveLog": log.collect::<Vec<_>>(),
        })
    }
}
