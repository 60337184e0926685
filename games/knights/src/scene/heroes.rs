//! The heroes, and all that goes with them.

use cogcade_engine::{Audience, Phase, Seat};

use super::ids::{Depth, object, sprite};
use super::{Look, Stage, colour_of, rounded, with_flags};
use crate::arena::{BORDER, HEIGHT, Walls};
use crate::art::{effects, figures};
use crate::config::Role;
use crate::geometry::{Point, point, squared};
use crate::order::Intent;
use crate::rules::Hero;

const HEADINGS: u16 = 32;
/// Labels name a hero by its seat. The tag that people read has its alias.
const GREEK: [&str; 4] = ["alpha", "beta", "gamma", "delta"];
/// A seat hears shouts made within this distance.
const EARSHOT: i32 = 247;
/// How far above a hero's centre its health, name and shout are centred.
const HEALTH_RISE: i32 = 29;
const NAME_RISE: i32 = 38;
const SHOUT_RISE: i32 = 59;
/// The room that a name or a shout takes up.
const PLAQUE: Point = point(112, 16);

impl Stage<'_> {
    pub(super) fn hero(&mut self, seat: Seat) {
        if !self.sees(seat) {
            return;
        }
        let (game, index, colour) = (self.game, seat.index() as u16, colour_of(seat));
        let (hero, part) = (&game.battle.heroes[seat], game.scenario().cast[seat]);
        let (team, role, (aim, number)) =
            (part.team.name(), part.role(), rounded(hero.aim, HEADINGS));

        // The lobby's heroes stand in a heap, so they are shown lined up for the wave.
        let is_waiting = game.phase == Phase::Lobby;
        let at = if is_waiting { Hero::starting_point(game.tuning(), seat) } else { hero.at };

        let whose = if self.audience == Audience::Seat(seat) { "self" } else { "player" };
        let side = if hero.aim.faces_west() { "left" } else { "right" };
        let variant = with_flags(index * HEADINGS + number, [hero.aim.faces_west(), hero.fallen]);
        let label = format_args!("{whose} {team} {side}");
        let look =
            Look(sprite::HERO + variant, label, || figures::hero(role, colour, aim, hero.fallen));
        self.put(object::HERO + index, at, Depth::Hero, look);
        if hero.fallen {
            return;
        }

        let label = format_args!("hp {0}/{0}", game.tuning().hit_points);
        let look = Look(sprite::HEALTH + index, label, || effects::health(colour));
        self.put(object::HEALTH + index, above(at, HEALTH_RISE), Depth::Tag, look);
        let label = format_args!("identity {team} {} gun", GREEK[seat.index()]);
        let look =
            Look(sprite::NAME_TAG + index, label, || effects::name_tag(part.alias.name(), colour));
        let place = self.free_place(above(at, NAME_RISE));
        self.put(object::NAME_TAG + index, place, Depth::Tag, look);

        if let Some(swing) = hero.swing {
            let (aim, number) = rounded(swing.aim, HEADINGS);
            let paint = || effects::swing(game.tuning(), colour, aim);
            let look = Look(sprite::SWING + index * HEADINGS + number, "spray paint puff", paint);
            self.put(object::SWING + index, hero.at, Depth::Swing, look);
        }
        if !matches!(self.audience, Audience::Seat(_)) {
            self.weapon(seat, at);
        }
        // Other seats are never told an order's target.
        let task = game.directives.tasks[seat];
        if self.audience == Audience::Spectator
            && game.phase == Phase::Playing
            && task.intent == Intent::Hold
        {
            let look = Look(sprite::POST + index, "post", || effects::post(colour));
            self.put(object::POST + index, task.target, Depth::Post, look);
        }
    }

    fn weapon(&mut self, seat: Seat, at: Point) {
        let (hero, part) = (&self.game.battle.heroes[seat], self.game.scenario().cast[seat]);
        let (index, (aim, number)) = (seat.index() as u16, rounded(hero.aim, HEADINGS));
        let name = if part.role() == Role::Knight { "mace" } else { "bow" };
        let id = sprite::WEAPON + with_flags(index * HEADINGS + number, [hero.is_ready()]);
        let label = format_args!("cog {name} {}", part.team.name());
        let look = Look(id, label, || figures::weapon(part.role(), aim, hero.is_ready()));
        self.put(object::WEAPON + index, at, Depth::Weapon, look);
    }

    /// A seat finds a shout where it was made. For spectators it follows its hero.
    pub(super) fn shouts(&mut self) {
        let heroes = &self.game.battle.heroes;
        for shout in &self.game.roster.shouts {
            let at = match self.audience {
                Audience::Seat(seat) if heroes[seat].at.distance2(shout.at) > squared(EARSHOT) => {
                    continue;
                }
                Audience::Seat(_) => shout.at,
                _ => self.free_place(above(heroes[shout.seat].at, SHOUT_RISE)),
            };
            let (index, team) =
                (shout.seat.index(), self.game.scenario().cast[shout.seat].team.name());
            let label = format_args!("{team} shout {}: {}", GREEK[index], shout.text);
            let paint = || effects::speech(&shout.text, colour_of(shout.seat));
            let look = Look(sprite::SHOUT + index as u16, label, paint);
            self.put(object::SHOUT + index as u16, at, Depth::Shout, look);
        }
    }

    /// Where a name or a shout covers none of those already drawn: further up, or down if the board
    /// ends. A seat's are never moved, since programs tell whose they are by where they lie.
    fn free_place(&mut self, wanted: Point) -> Point {
        if let Audience::Seat(_) = self.audience {
            return wanted;
        }
        let covers =
            |a: Point, b: Point| (a.x - b.x).abs() < PLAQUE.x && (a.y - b.y).abs() < PLAQUE.y;
        let rows = (BORDER..=wanted.y).rev().chain(wanted.y..HEIGHT);
        let mut places = rows.map(|y| point(wanted.x, y));
        let free = places.find(|&at| !self.plaques.iter().any(|&taken| covers(at, taken)));
        self.plaques.extend(free);
        free.unwrap_or(wanted)
    }

    fn sees(&self, other: Seat) -> bool {
        let (game, heroes) = (self.game, &self.game.battle.heroes);
        match self.audience {
            Audience::Seat(seat) if game.is_foggy() && !heroes[seat].fallen => {
                Walls::at(game.tick).is_clear(heroes[seat].at, heroes[other].at)
            }
            _ => true,
        }
    }
}

/// A point over a hero's head, kept on the board.
fn above(hero: Point, rise: i32) -> Point {
    point(hero.x, (hero.y - rise).clamp(BORDER, HEIGHT))
}
