//! The captain, who turns a seat's plan into at most one move a turn. Replays hold only plans, so
//! every choice here, odd ones included, is part of the rules.

mod guard;
mod route;

use std::num::NonZeroU32;

pub use guard::GUARD_REACH;
pub use route::Flood;
use route::{Route, stacks_nearest_the_fog};

use crate::board::{Cell, CellSet, STACK};
use crate::order::{CityPolicy, Intent, Step};
use crate::rules::Sight;

/// A plan's `scouts` counts scouting turns out of this many.
pub const SCOUT_CYCLE: u32 = 4;
/// The furthest that the main stack goes for a neutral city.
pub const CITY_REACH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Cell,
    pub to: Cell,
    pub amount: NonZeroU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Ordinary,
    /// Takes a small party.
    Scout,
    /// Keeps clear of strong rivals.
    Raid,
}

/// One stack's march, which lasts several turns.
#[derive(Clone, Copy, Debug)]
pub struct Mission {
    pub errand: Errand,
    pub at: Cell,
    pub goal: Cell,
    pub steps_left: u32,
    /// The rules route afresh on every turn. The rest of a route is what that would give, for as
    /// long as no cost changes.
    route: Route,
}

impl Mission {
    #[inline]
    pub fn forget_route(&mut self) {
        self.route = Route::default();
    }
}

pub struct Captain<'a, const N: usize> {
    sight: Sight<'a, N>,
}

impl<'a, const N: usize> Captain<'a, N> {
    #[inline(always)]
    pub fn new(sight: Sight<'a, N>) -> Self {
        Captain { sight }
    }

    /// This turn's move, or a pass. The mission advances whatever then becomes of the move.
    #[inline(always)]
    pub fn choose(&self, mission: &mut Option<Mission>) -> Option<Move> {
        // A threat only ends the mission. Nothing is sent home.
        let carries_on = mission.as_mut().is_some_and(|under_way| {
            self.spare(under_way.at) > 0
                && !self.sight.is_threatened()
                && self.find_route(under_way)
        });
        if !carries_on {
            *mission = self.new_mission();
        }
        // If the mission's stack cannot move, no other is tried.
        let march = mission.as_mut()?;
        let step = march.route.pop_front().zip(NonZeroU32::new(self.amount(march)));
        let chosen = step.map(|(to, amount)| Move { from: march.at, to, amount });
        march.steps_left -= 1;
        match chosen {
            Some(Move { to, .. }) if to != march.goal && march.steps_left > 0 => march.at = to,
            _ => *mission = None,
        }
        chosen
    }

    /// A move that the seat chose itself, if it can be played now. `reserve` stays on the crown.
    pub fn own_move(&self, step: Step, reserve: u32) -> Option<Move> {
        let sight = &self.sight;
        let [from, to] = step.cells(sight.grid())?;
        let army = sight.own_army(from);
        let kept = STACK - 1 + if from == sight.home() { reserve } else { 0 };
        let amount = army.saturating_sub(kept).min(if step.half { army / 2 } else { army });
        let amount = NonZeroU32::new(amount).filter(|_| !sight.mountains().contains(to))?;
        Some(Move { from, to, amount })
    }

    /// The stacks that a mission may start from.
    #[inline(always)]
    fn stacks(&self) -> CellSet<N> {
        let (sight, home) = (&self.sight, self.sight.home());
        if sight.terms().rules.crown_guard && self.spare(home) == 0 {
            return sight.stacks() - CellSet::of(home);
        }
        sight.stacks()
    }

    /// Under `crownGuard` the crown counts for only what it can spare.
    #[inline(always)]
    fn largest(&self, stacks: CellSet<N>) -> Option<Cell> {
        let (sight, largest) = (&self.sight, self.sight.largest(stacks)?);
        if sight.terms().rules.crown_guard && largest == sight.home() {
            return Some(self.crown_or_larger(stacks));
        }
        Some(largest)
    }

    /// What would leave the mission's cell. A party from the crown is never cut down to a scout's.
    #[inline(always)]
    fn amount(&self, mission: &Mission) -> u32 {
        let spare = self.spare(mission.at);
        let is_party = mission.errand == Errand::Scout && mission.at != self.sight.home();
        if is_party { spare.min(self.sight.terms().scout_army) } else { spare }
    }

    #[inline(always)]
    fn spare(&self, cell: Cell) -> u32 {
        let reserve = if cell == self.sight.home() { self.sight.plan().reserve } else { 0 };
        self.sight.own_army(cell).saturating_sub(STACK - 1 + reserve)
    }

    /// Brings the mission's route up to date, and says whether there is one.
    #[inline(always)]
    fn find_route(&self, mission: &mut Mission) -> bool {
        let Mission { errand, at, goal, .. } = *mission;
        if mission.route.is_empty() || !self.dangers(errand, at).is_empty() {
            let fresh = self.march(errand, at, CellSet::of(goal));
            mission.route = fresh.map_or(Route::default(), |fresh| fresh.route);
        }
        !mission.route.is_empty()
    }

    #[inline(never)]
    fn new_mission(&self) -> Option<Mission> {
        let (sight, plan) = (&self.sight, self.sight.plan());
        if self.is_on_guard() {
            return self.send_largest_to(sight.home());
        }
        let stacks = self.stacks();
        if sight.turn() % SCOUT_CYCLE < plan.scouts
            && let Some(scout) = self.largest(stacks_nearest_the_fog(sight, stacks))
        {
            return self.march(Errand::Scout, scout, sight.unknown());
        }
        let main = self.largest(stacks)?;
        if let Some(siege) = self.take_city(main) {
            return Some(siege);
        }
        let by_intent = match plan.intent {
            Intent::Expand => None,
            Intent::Gather => self.send_largest_to(main),
            Intent::Attack => self.attack(main),
            Intent::Defend if self.crown_is_exposed() => self.send_largest_to(sight.home()),
            Intent::Defend => None,
            Intent::Raid if !sight.rival_crowns().is_empty() => {
                self.march(Errand::Raid, main, sight.rival_crowns())
            }
            Intent::Raid | Intent::Scout => sight
                .first(stacks_nearest_the_fog(sight, stacks))
                .and_then(|scout| self.march(Errand::Scout, scout, sight.unknown())),
        };
        by_intent.or_else(|| self.expand(main))
    }

    #[inline(always)]
    fn mission(&self, errand: Errand, at: Cell, goal: Cell, route: Route) -> Mission {
        Mission { errand, at, goal, steps_left: self.sight.terms().mission_steps, route }
    }

    /// A mission to the nearest of some goals, if any can be reached.
    #[inline(never)]
    fn march(&self, errand: Errand, from: Cell, goals: CellSet<N>) -> Option<Mission> {
        let mut flood = Flood::new(&self.sight, from);
        let dangers = self.dangers(errand, from);
        if dangers.is_empty() {
            let goal = self.sight.first(flood.nearest_within(goals, usize::MAX))?;
            return Some(self.mission(errand, from, goal, flood.route_to(goal)));
        }
        // Dangers move, so a route around them is good for one step.
        let goal = self.sight.first(flood.nearest_with_tolls(goals, dangers))?;
        Some(self.mission(errand, from, goal, flood.route_to(goal).first_step()))
    }

    /// A mission to one cell, even if there is no way there: the seat then passes.
    #[inline(always)]
    fn insist(&self, from: Cell, goal: Cell) -> Mission {
        let stuck = || self.mission(Errand::Ordinary, from, goal, Route::default());
        self.march(Errand::Ordinary, from, CellSet::of(goal)).unwrap_or_else(stuck)
    }

    /// For a raid, the cells in sight beside a rival that could stop the stack on `raider`.
    #[inline(always)]
    fn dangers(&self, errand: Errand, raider: Cell) -> CellSet<N> {
        if errand != Errand::Raid {
            return CellSet::EMPTY;
        }
        let sight = &self.sight;
        let strong = sight.at_least(sight.own_army(raider) - 1, sight.visible_rivals());
        sight.grid().beside(strong) & sight.visible()
    }

    /// Only the nearest neutral city is considered, even if a further one is weaker.
    #[inline(always)]
    fn take_city(&self, main: Cell) -> Option<Mission> {
        let sight = &self.sight;
        let odds = match sight.plan().cities {
            CityPolicy::Never => return None,
            CityPolicy::Cheap => 2,
            CityPolicy::Always => 1,
        };
        let (cities, spare) = (sight.strongholds() - sight.held(), u64::from(self.spare(main)));
        let outnumbers = |garrison: u32| spare > odds * u64::from(garrison);
        let (full_garrison, in_sight) = (sight.terms().city_army, sight.visible());
        let is_affordable = |city: Cell| {
            outnumbers(if in_sight.contains(city) { sight.army(city) } else { full_garrison })
        };
        // Most turns need no search, as no city at all is affordable.
        let weakest =
            sight.weakened().iter().map(|city| sight.army(city)).fold(full_garrison, u32::min);
        if !outnumbers(weakest) {
            return None;
        }
        let mut flood = Flood::new(sight, main);
        let city = sight
            .first(flood.nearest_within(cities, CITY_REACH))
            .filter(|&it| is_affordable(it))?;
        Some(self.mission(Errand::Ordinary, main, city, flood.route_to(city)))
    }

    /// Of the nearest free cells, one that the seat already flanks twice is preferred.
    #[inline(always)]
    fn expand(&self, main: Cell) -> Option<Mission> {
        let sight = &self.sight;
        let free = sight.grid().all.fit() - sight.held() - sight.strongholds();
        let mut flood = Flood::new(sight, main);
        let nearest = flood.nearest_within(free, usize::MAX);
        let snug = nearest & sight.grid().flanked(sight.owned()).on_two_sides();
        let goal = sight.first(snug.or_else(nearest))?;
        Some(self.mission(Errand::Ordinary, main, goal, flood.route_to(goal)))
    }

    fn send_largest_to(&self, goal: Cell) -> Option<Mission> {
        let source = self.largest(self.stacks() - CellSet::of(goal))?;
        Some(self.insist(source, goal))
    }

    #[inline(always)]
    fn attack(&self, main: Cell) -> Option<Mission> {
        let sight = &self.sight;
        if let Some(target) = sight.plan().target.filter(|&it| !sight.mountains().contains(it)) {
            return Some(self.insist(main, target));
        }
        let remembered = || sight.held() - sight.held_by(sight.seat) - sight.visible();
        self.march(Errand::Ordinary, main, sight.visible_rivals())
            .or_else(|| self.march(Errand::Ordinary, main, remembered()))
    }

    fn crown_is_exposed(&self) -> bool {
        let sight = &self.sight;
        let gates = sight.grid().beside(CellSet::of(sight.home()));
        sight.is_threatened() || !(gates - sight.owned() - sight.mountains()).is_empty()
    }
}
