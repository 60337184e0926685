"""Many episodes at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogcade import _arguments, _native
from cogcade._arguments import Config, Control, Features, Opponents, Path

MOST_ENVS = 1 << 20
Flags = NDArray[np.bool_]


class _Arrays(NamedTuple):
    observations: Features
    final_observations: Features
    rewards: NDArray[np.float64]
    scores: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    active: Flags
    seeds: NDArray[np.int64]


class VectorEnv:
    """Steps `num_envs` episodes in native code, without the GIL.

    Arrays are indexed `[environment, agent]`, where the agents are the `seats` that no baseline
    holds. Every step overwrites the same arrays, so copy what you keep. An environment whose
    episode ends starts its next in the same step, `num_envs` seeds on.

    The arguments are those of `parallel_env`, and:

    Args:
        threads: How many threads step the episodes. It never changes a result.
        record: Keep each environment's latest finished episode for `save_replay`.
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        variant: str | None = None,
        *,
        config: Config = None,
        opponents: Opponents = None,
        control: Control = "orders",
        threads: int = 1,
        record: bool = False,
    ):
        lineup = _arguments.line_up(_arguments.configure(game, variant, config), opponents, control)
        self.num_envs = _arguments.at_least_one("num_envs", num_envs)
        if num_envs > MOST_ENVS:
            raise ValueError(f"num_envs must be at most {MOST_ENVS}, not {num_envs}")
        self.seats = lineup.seats
        self.single_observation_space = _arguments.observation_space(lineup)
        self.single_action_space = _arguments.action_space(lineup)
        shape = (self.num_envs, len(self.seats))
        self.action_shape = (*shape, len(lineup.choices))
        threads = _arguments.at_least_one("threads", threads)
        self._batch = _native.Batch(lineup, self.num_envs, threads, record)
        self._is_started, self._first_seed = False, _arguments.first_seed(config)
        self._arrays = _Arrays(
            observations=np.zeros((*shape, lineup.feature_count), np.float32),
            final_observations=np.zeros((*shape, lineup.feature_count), np.float32),
            rewards=np.zeros(shape),
            scores=np.zeros(shape),
            terminated=np.zeros(shape, np.bool_),
            truncated=np.zeros(shape, np.bool_),
            active=np.zeros(shape, np.bool_),
            seeds=np.zeros(self.num_envs, np.int64),
        )
        # Callers get views, so that reshaping one in place cannot change what is written to.
        self._views = _Arrays._make(array.view() for array in self._arrays)

    def reset(self, seed: int | None = None) -> Features:
        """Starts environment `i` on `seed + i`, by default past the seeds used so far."""
        following = int(self.seeds.max()) + 1 if self._is_started else self._first_seed
        self._batch.reset(_arguments.choose_seed(seed, following), self._arrays)
        self._is_started = True
        return self._views.observations

    def step(self, actions: ArrayLike) -> tuple[Features, NDArray[np.float64], Flags, Flags]:
        """Takes integers of `action_shape`; gives observations, rewards, terminated, truncated."""
        self._batch.step(_arguments.as_actions(actions, self.action_shape), self._arrays)
        views = self._views
        return views.observations, views.rewards, views.terminated, views.truncated

    @property
    def final_observations(self) -> Features:
        """The last observations of each environment's latest finished episode."""
        return self._views.final_observations

    @property
    def scores(self) -> NDArray[np.float64]:
        """The sum of each episode's rewards: its final scores, on the step that ends it."""
        return self._views.scores

    @property
    def active(self) -> Flags:
        """False for a seat that is out, whose next action is ignored."""
        return self._views.active

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed that each environment is playing now."""
        return self._views.seeds

    def save_replay(self, index: int, path: Path, *, force: bool = False) -> None:
        """Writes an environment's latest finished episode; `force` replaces another file."""
        self._batch.save_replay(range(self.num_envs)[index], path, force)
