"""Many episodes at once."""

import json
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogcade._arguments import Actions, Features, Flags, Json, Path, Seeds
from cogcade._batch import Autoreset, Batch, Options, recipe_of
from cogcade._policies import Opponents
from cogcade._snapshot import Snapshot, position_of


class VectorEnv:
    """Steps `num_envs` episodes in native code, without the GIL.

    Arrays are indexed `[environment, agent]`, where the agents are the `seats` that no opponent
    holds. Every step overwrites the same arrays, so copy what you keep.

    The arguments are those of `parallel_env`, and:

    Args:
        threads: How many threads step the episodes. It never changes a result.
        record: Keep each environment's latest finished episode for `save_replay`.
        autoreset: When an environment whose episode has ended starts its next: in the "same_step",
            in the "next_step", which ignores its actions, or "never".
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        variant: str | None = None,
        *,
        threads: int = 1,
        record: bool = False,
        autoreset: Autoreset = "same_step",
        **options: Unpack[Options],
    ):
        recipe = recipe_of(game, variant, **options)
        self._batch = batch = Batch(recipe, num_envs, threads, autoreset, record)
        self.num_envs, self.action_shape = batch.size, batch.action_shape
        self.seats = batch.lineup.seats
        self.single_observation_space = batch.feature_space()
        self.single_action_space = batch.action_space()
        self.single_state_space = batch.state_space()

    def reset(self, seed: Seeds = None, *, mask: ArrayLike | None = None) -> Features:
        """Starts new episodes: in every environment, or in those whose entry in `mask` is true.

        `seed` has a seed for each environment, or is one from which environment `i` takes
        `seed + i`. An environment without one draws it from its last.
        """
        self._batch.reset(seed, mask)
        return self._batch.arrays.observations

    def step(self, actions: ArrayLike) -> tuple[Features, NDArray[np.float64], Flags, Flags]:
        """Takes integers of `action_shape`; gives observations, rewards, terminated, truncated."""
        self._batch.step(actions)
        arrays = self._batch.arrays
        return arrays.observations, arrays.rewards, arrays.terminated, arrays.truncated

    def snapshot(self, index: int) -> Snapshot:
        """An environment's position now, for `restore`."""
        return Snapshot(self._batch.native.snapshot(self._place(index)))

    def restore(
        self, snapshot: Snapshot, *, mask: ArrayLike | None = None, redraw: int | None = None
    ) -> Features:
        """Puts every environment, or those whose entry in `mask` is true, at one position.

        With the seed `redraw`, each draws chance events of its own from there on.
        """
        self._batch.restore(position_of(snapshot), redraw, mask)
        return self._batch.arrays.observations

    def set_opponents(self, opponents: Opponents) -> None:
        """Takes other opponents for the episodes that start from now on."""
        self._batch.set_opponents(opponents)

    def action_masks(self) -> Flags:
        """Which choices can be played, as `[environment, agent, choice]`, head after head."""
        return self._batch.native.masks()

    def baseline_actions(self, baseline: str | None = None) -> Actions:
        """What a baseline, by default the game's first, would choose now for each agent."""
        return self._batch.baseline_actions(baseline)

    def state(self) -> Features:
        """All four seats' features, as `[environment, feature]`, for a central critic."""
        return self._batch.native.states()

    @property
    def final_observations(self) -> Features:
        """The last observations of each environment's latest finished episode."""
        return self._batch.arrays.final_observations

    @property
    def scores(self) -> NDArray[np.float64]:
        """The scores so far: an episode's final ones, on the step that ends it."""
        return self._batch.arrays.scores

    @property
    def active(self) -> Flags:
        """False for a seat that is out, whose next action is ignored."""
        return self._batch.arrays.active

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed that each environment is playing now."""
        return self._batch.arrays.seeds

    @property
    def seating(self) -> NDArray[np.int64]:
        """The seat that each agent holds now, which differs from `seats` only if shuffled."""
        return np.array([self._batch.native.seats(index) for index in range(self.num_envs)])

    @property
    def steps_per_second(self) -> float:
        """How many steps make a second of the game."""
        return self._batch.lineup.steps_per_second

    def table(self, index: int) -> list[str]:
        """The name of the policy in each seat of an environment."""
        return self._batch.native.labels(self._place(index))

    def view(self, index: int, agent: int = 0) -> Json:
        """All that an agent may know, as a hosted seat is sent it."""
        view: Json = json.loads(self._batch.native.view(self._place(index), agent))
        return view

    def render(self, index: int) -> NDArray[np.uint8]:
        """The spectators' picture of an environment."""
        return self._batch.native.render(self._place(index))

    def save_replay(self, index: int, path: Path, *, force: bool = False) -> None:
        """Writes an environment's latest finished episode; `force` replaces another file."""
        self._batch.native.save_replay(self._place(index), path, force)

    def _place(self, index: int) -> int:
        if not -self.num_envs <= index < self.num_envs:
            raise IndexError(f"there is no environment {index}; there are {self.num_envs}")
        return index % self.num_envs
