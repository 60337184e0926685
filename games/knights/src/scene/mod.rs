//! The board as sprites. Programs in a seat find things by label, and an object's centre is its
//! position. No label or picture holds a real name.

mod heroes;
mod ids;
mod warnings;
mod wounds;

use std::fmt::Display;

use cogcade_engine::info::TICKS_PER_SECOND;
use cogcade_engine::{
    Audience, BySeat, Controls, Form, Hand, Ledger, Object, Phase, Presentation, Rules, SEATS,
    Seat, Standing, Timeline,
};
use cogcade_sprite::{Colour, Image, Scene};

use crate::arena::shapes::{SPIN_FRAMES, spinners};
use crate::arena::{HEIGHT, WIDTH, Walls, YARD_X, mirrored};
use crate::art::figures::{self, Gait};
use crate::art::{HERO_COLOURS, effects, map};
use crate::geometry::{Heading, Point, point};
use crate::order::{Intent, Order};
use crate::rules::{Incident, Knights, Zombie};
use ids::{Depth, object, sprite};

const ZOMBIE_HEADINGS: u16 = 16;
const ARROW_HEADINGS: u16 = 64;
const TICKS_PER_STRIDE: u32 = 7;

struct Stage<'a> {
    game: &'a Knights,
    audience: Audience,
    scene: &'a mut Scene,
    /// Where names and shouts have been put.
    plaques: Vec<Point>,
}

/// A sprite: its id, its label, and how to paint it the first time.
struct Look<L, P>(u16, L, P);

impl Presentation for Knights {
    fn draw(&self, audience: Audience, scene: &mut Scene) {
        scene.viewport(WIDTH as u16, HEIGHT as u16);
        let mut stage = Stage { game: self, audience, scene, plaques: Vec::new() };
        stage.arena();
        stage.warnings();
        // Between waves the last horde lingers in the state, but has left the field.
        if self.wave_start.is_some() {
            self.battle.horde.zombies.iter().for_each(|zombie| stage.zombie(zombie));
            stage.arrows();
        }
        self.roster.seats().for_each(|seat| stage.hero(seat));
        stage.shouts();
        match audience {
            Audience::Seat(seat) => stage.readouts(seat),
            _ if self.wave_start.is_some() => stage.wounds(),
            _ => {}
        }
    }

    fn timeline(&self, plain: Timeline) -> Timeline {
        let countdown = if self.phase == Phase::Lobby { self.countdown as u32 } else { 0 };
        Timeline {
            ticks_left: plain.play_ticks.saturating_sub(self.fought_ticks()),
            lobby_seconds: countdown.div_ceil(TICKS_PER_SECOND),
            ..plain
        }
    }

    fn standing(&self, seat: Seat) -> Standing {
        let (part, tally) = (self.scenario().cast[seat], self.battle.tallies[seat]);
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

    fn goal(&self) -> String {
        self.goal_in_words()
    }

    fn outcome(&self) -> Option<String> {
        Some(self.outcome_in_words())
    }

    fn fate(&self, seat: Seat) -> Option<String> {
        self.battle.heroes[seat].fallen.then(|| format!("Bitten in wave {}", self.wave_number))
    }

    fn announcement(&self) -> Option<String> {
        let wave = self.ended_wave().filter(|_| self.ending().is_none())?;
        Some(self.wave_in_words(self.wave_number, wave))
    }

    /// The score is shared, so nobody is placed behind anybody.
    fn placements(&self) -> BySeat<u32> {
        BySeat([1; SEATS])
    }

    fn form(&self, seat: Seat) -> Form {
        self.order_form(seat)
    }

    fn controls(&self, seat: Seat) -> Option<Controls> {
        Some(self.hand_controls(seat))
    }

    fn hand_action(&self, seat: Seat, hand: &mut Hand) -> Vec<u32> {
        self.hand_choices(seat, hand)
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

    fn chrome(&self, ledger: &Ledger, _shown: Option<&Knights>) -> Object {
        crate::chrome::of(self, ledger)
    }
}

fn colour_of(seat: Seat) -> Colour {
    Colour::rgb(HERO_COLOURS[seat])
}

/// The nearest of some evenly spaced headings, and its number.
fn rounded(heading: Heading, count: u16) -> (Heading, u16) {
    let spacing = 256 / count;
    let number = (u16::from(heading.0) + spacing / 2) / spacing % count;
    (Heading((number * spacing) as u8), number)
}

fn in_cycle(serial: usize) -> u16 {
    (serial % usize::from(object::CYCLE)) as u16
}

impl Stage<'_> {
    fn put(
        &mut self,
        id: u16,
        at: Point,
        depth: Depth,
        look: Look<impl Display, impl FnOnce() -> Image>,
    ) {
        let sprite = self.scene.sprite(look.0, look.1, look.2);
        self.scene.centre(id, sprite, at.x, at.y, depth as i16);
    }

    fn arena(&mut self) {
        let (game, middle) = (self.game, point(WIDTH / 2, HEIGHT / 2));
        let floor = Look(sprite::MAP, "map", || map::MAP.clone());
        if let Audience::Seat(_) = self.audience {
            self.scene.sprite(sprite::WALKABILITY, "walkability map", || map::WALKABILITY.clone());
            if game.phase == Phase::Playing {
                self.put(object::SEAT_MAP, middle, Depth::Background, floor);
            } else {
                let floor = Look(sprite::IDLE_MAP, "arena", || map::MAP.clone());
                self.put(object::BACKGROUND, middle, Depth::Background, floor);
            }
        } else {
            self.put(object::BACKGROUND, middle, Depth::Background, floor);
        }

        let breach = point(game.scenario().march.spawn_points[0].x, middle.y);
        self.put(
            object::BREACH,
            breach,
            Depth::Background,
            Look(sprite::BREACH, "breach", map::breach),
        );
        let is_breached = game.wave_start.is_some()
            && matches!(game.battle.incidents.last(), Some(Incident::Breach { .. }));
        let gate = Look(sprite::GATE + u16::from(is_breached), "gate", || map::gate(is_breached));
        self.put(object::GATE, game.tuning().gate(), Depth::Fixture, gate);

        let frame = Walls::frame(game.tick);
        let pairs = spinners()
            .flat_map(|at| [(at, frame), (mirrored(at), (SPIN_FRAMES - frame) % SPIN_FRAMES)]);
        for (id, (at, frame)) in (object::SPINNER..).zip(pairs) {
            let look = Look(sprite::SPINNER + frame as u16, "diamond", || map::spinner(frame));
            self.put(id, at, Depth::Fixture, look);
        }
    }

    fn zombie(&mut self, zombie: &Zombie) {
        let (game, prey) = (self.game, zombie.lunging_at);
        let course =
            prey.map_or(zombie.bearings.onward, |prey| game.battle.heroes[prey].at - zombie.at);
        let (heading, number) = rounded(Heading::of(course), ZOMBIE_HEADINGS);
        let gait = Gait {
            leads_with_left: ((game.fought_ticks() + 3 * zombie.id) / TICKS_PER_STRIDE)
                .is_multiple_of(2),
            is_wounded: zombie.hp < game.tuning().zombie_hp,
            is_charging: prey.is_some() || game.tuning().rushes_at(zombie.at),
        };
        let variant = with_flags(number, [gait.leads_with_left, gait.is_wounded, gait.is_charging]);
        let look = Look(sprite::ZOMBIE + variant, "zombie", || figures::zombie(heading, gait));
        self.put(object::ZOMBIE + in_cycle(zombie.id as usize), zombie.at, Depth::Zombie, look);
    }

    fn arrows(&mut self) {
        for arrow in &self.game.battle.arrows {
            let (heading, number) = rounded(Heading::of(arrow.velocity), ARROW_HEADINGS);
            let owner = arrow.owner.index() as u16;
            let paint = || effects::arrow(colour_of(arrow.owner), heading);
            let look = Look(sprite::ARROW + owner * ARROW_HEADINGS + number, "arrow", paint);
            let id = object::ARROW + owner * object::CYCLE + in_cycle(arrow.serial as usize);
            self.put(id, arrow.units.to_pixels(), Depth::Arrow, look);
        }
    }

    /// Invisible objects whose labels tell a seat about the map and itself, in the words of the
    /// original's capture-the-flag ancestor.
    fn readouts(&mut self, seat: Seat) {
        let (battle, tuning, team) =
            (&self.game.battle, self.game.tuning(), self.game.scenario().cast[seat].team);
        let (hero, far) = (&battle.heroes[seat], point(WIDTH - 1, HEIGHT - 1));
        let mates =
            || battle.heroes.iter().filter(|&(mate, _)| battle.scenario.cast[mate].team == team);
        let kills: u32 = mates().map(|(_, mate)| mate.wave_kills).sum();
        let deaths = mates().filter(|(_, mate)| mate.fallen).count();
        let (hp, lives) =
            if hero.fallen { (0, tuning.lives - 1) } else { (tuning.hit_points, tuning.lives) };
        let labels = [
            format_args!("game teams 2 map {WIDTH}x{HEIGHT}"),
            format_args!("endzone red column 0,0 {YARD_X},{}", far.y),
            format_args!("endzone blue column {},0 {},{}", WIDTH - YARD_X, far.x, far.y),
            format_args!("own aim {}", hero.aim.0),
            format_args!("fire icon{}", if hero.is_ready() { "" } else { " cooldown" }),
            format_args!("lives {hp}hp x{lives}"),
            format_args!("weapon gun"),
            format_args!("team score {} {kills}/{deaths}", team.name().to_uppercase()),
        ];
        for (index, label) in (0..).zip(labels) {
            let look = Look(sprite::MARKER + index, label, Image::blank);
            self.put(object::MARKER + index, Point::ZERO, Depth::Stain, look);
        }
    }
}

/// A number for each combination of a number and some flags.
fn with_flags<const N: usize>(number: u16, flags: [bool; N]) -> u16 {
    flags.into_iter().fold(number, |number, flag| 2 * number + u16::from(flag))
}
