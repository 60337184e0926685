"""What every environment is made of: some episodes, and the arrays that they are stepped into."""

import copy
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypedDict

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from numpy.typing import ArrayLike, NDArray

from cogcade import _arguments, _native
from cogcade._arguments import LAYOUT, SEATS, Actions, Config, Control, Features, Flags, Seeds
from cogcade._policies import Opponents, enter_pools

Autoreset: TypeAlias = Literal["same_step", "next_step", "never"]

MOST_ENVS = 1 << 20


class TableOptions(TypedDict, total=False):
    """The keyword arguments of every environment. `parallel_env` describes them."""

    config: Config
    opponents: Opponents
    shuffle_seats: bool


class Options(TableOptions, total=False):
    """Those of every environment that takes actions."""

    control: Control
    frame_skip: int
    layout: int


class Recipe(NamedTuple):
    """All that says what is played."""

    game: str
    variant: str | None
    steering: _arguments.Steering
    config: Config = None
    opponents: Opponents = None
    shuffle_seats: bool = False

    def line_up(self, game: _native.Game) -> _native.Lineup:
        policies, pools = enter_pools(self.opponents)
        return _native.Lineup(game, self.steering, policies, pools, self.shuffle_seats)


def recipe_of(
    game: str,
    variant: str | None,
    *,
    config: Config = None,
    opponents: Opponents = None,
    shuffle_seats: bool = False,
    control: Control = "orders",
    frame_skip: int = 1,
    layout: int = LAYOUT,
) -> Recipe:
    steering = _arguments.steering(control, frame_skip, layout)
    return Recipe(game, variant, steering, config, opponents, bool(shuffle_seats))


class Arrays(NamedTuple):
    observations: Features
    final_observations: Features
    rewards: NDArray[np.float64]
    scores: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    active: Flags
    seeds: NDArray[np.int64]


class Batch:
    def __init__(self, recipe: Recipe, size: int, threads: int, autoreset: Autoreset, record: bool):
        if autoreset not in ("same_step", "next_step", "never"):
            raise ValueError(f'autoreset is "same_step", "next_step" or "never", not {autoreset!r}')
        self.size = _arguments.at_least_one("num_envs", size, MOST_ENVS)
        threads = min(_arguments.at_least_one("threads", threads), self.size)
        self.recipe, self._settings = recipe, (self.size, threads, autoreset, record)
        self.game = _arguments.configure(recipe.game, recipe.variant, recipe.config)
        self.lineup = recipe.line_up(self.game)
        self.native = _native.Batch(self.lineup, *self._settings)
        self.is_started = False
        shape = (self.size, len(self.lineup.seats))
        self.action_shape = (*shape, len(self.lineup.choices))
        self._use(
            Arrays(
                observations=np.zeros((*shape, self.lineup.feature_count), np.float32),
                final_observations=np.zeros((*shape, self.lineup.feature_count), np.float32),
                rewards=np.zeros(shape),
                scores=np.zeros(shape),
                terminated=np.zeros(shape, np.bool_),
                truncated=np.zeros(shape, np.bool_),
                active=np.zeros(shape, np.bool_),
                seeds=np.zeros(self.size, np.int64),
            )
        )

    def _use(self, arrays: Arrays) -> None:
        self._written = arrays
        # Callers get views, so that reshaping one in place cannot change what is written to.
        self.arrays = Arrays._make(array.view() for array in arrays)

    def feature_space(self, seats: int = 1) -> "Box[np.float32]":
        return Box(-1.0, 1.0, (seats * self.lineup.feature_count,), np.float32)

    def state_space(self) -> "Box[np.float32]":
        return self.feature_space(len(SEATS))

    def action_space(self) -> MultiDiscrete:
        return MultiDiscrete(self.lineup.choices)

    def reset(self, seeds: Seeds, mask: ArrayLike | None = None) -> None:
        if seeds is None and not self.is_started:
            seeds = (self.recipe.config or {}).get("seed")
        each, chosen = _arguments.each_seed(seeds, self.size), _arguments.as_mask(mask, self.size)
        self.native.reset(each, chosen, self._written)
        self.is_started = True

    def restore(
        self, snapshot: _native.Snapshot, redraw: int | None, mask: ArrayLike | None = None
    ) -> None:
        chosen = _arguments.as_mask(mask, self.size)
        self.native.restore(snapshot, _arguments.check_seed(redraw), chosen, self._written)
        self.is_started = True

    def step(self, actions: ArrayLike) -> None:
        self.native.step(_arguments.as_actions(actions, self.action_shape), self._written)

    def baseline_actions(self, name: str | None) -> Actions:
        return self.native.baseline_actions(self.game.default_baseline if name is None else name)

    def set_opponents(self, opponents: Opponents) -> None:
        recipe = self.recipe._replace(opponents=opponents)
        lineup = recipe.line_up(self.game)
        self.native.set_lineup(lineup)
        self.recipe, self.lineup = recipe, lineup

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """The copy has the same opponents, not copies of them."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), native=self.native.duplicate())
        twin._use(copy.deepcopy(self._written))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        if self.is_started:
            raise TypeError("a batch can be pickled only before its first reset; deepcopy works")
        return Batch, (self.recipe, *self._settings)
