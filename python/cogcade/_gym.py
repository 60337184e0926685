"""The Gymnasium interfaces: one seat, with baselines in the others."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from cogcade import _arguments
from cogcade._arguments import Actions, Config, Control, Features, Json, Opponents, Path
from cogcade._parallel import ParallelEnv
from cogcade._vector import VectorEnv


def _all_but(seat: int, game: str, opponents: Opponents) -> dict[int, str]:
    default = _arguments.configure(game, None, None).default_baseline
    names = _arguments.baselines(opponents, _arguments.check_seat(seat))
    if names[seat]:
        raise ValueError(f"seat {seat} is yours, so it cannot also be an opponent's")
    return {other: name or default for other, name in enumerate(names) if other != seat}


class GymEnv(gymnasium.Env[Features, Actions]):
    """One `seat` of a `parallel_env`, which is its attribute `parallel`.

    Seats that `opponents` does not name play the default baseline.
    """

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        config: Config = None,
        seat: int = 0,
        opponents: Opponents = None,
        control: Control = "orders",
        render_mode: str | None = None,
    ):
        self.parallel = ParallelEnv(
            game,
            variant,
            config=config,
            opponents=_all_but(seat, game, opponents),
            control=control,
            render_mode=render_mode,
        )
        [self._agent] = self.parallel.possible_agents
        self.metadata, self.render_mode = self.parallel.metadata, render_mode
        self.observation_space = self.parallel.observation_space(self._agent)
        self.action_space = self.parallel.action_space(self._agent)

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[Features, Json]:
        super().reset(seed=seed)
        observations, infos = self.parallel.reset(seed)
        return observations[self._agent], infos[self._agent]

    def step(self, action: Actions) -> tuple[Features, float, bool, bool, Json]:
        me = self._agent
        observations, rewards, terminated, truncated, infos = self.parallel.step({me: action})
        return observations[me], rewards[me], terminated[me], truncated[me], infos[me]

    def render(self) -> Any:
        return self.parallel.render()

    def save_replay(self, path: Path, *, force: bool = False) -> None:
        """Writes the finished episode's replay; `force` replaces another file of that name."""
        self.parallel.save_replay(path, force=force)


class GymVectorEnv(gymnasium.vector.VectorEnv[Features, Actions, NDArray[Any]]):
    """One `seat` of a `VectorEnv`, which is its attribute `batch`. It returns copies."""

    def __init__(
        self,
        game: str,
        num_envs: int,
        variant: str | None = None,
        *,
        config: Config = None,
        seat: int = 0,
        opponents: Opponents = None,
        control: Control = "orders",
        threads: int = 1,
        record: bool = False,
    ):
        self.batch = VectorEnv(
            game,
            num_envs,
            variant,
            config=config,
            opponents=_all_but(seat, game, opponents),
            control=control,
            threads=threads,
            record=record,
        )
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.num_envs = self.batch.num_envs
        self.single_observation_space = self.batch.single_observation_space
        self.single_action_space = self.batch.single_action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[Features, Json]:
        super().reset(seed=seed)
        return self.batch.reset(seed)[:, 0].copy(), {}

    def step(
        self, actions: Actions
    ) -> tuple[Features, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Json]:
        actions = _arguments.as_actions(actions, (self.num_envs, self.batch.action_shape[-1]))
        observations, rewards, terminated, truncated = self.batch.step(actions[:, None])
        ended, infos = (terminated | truncated)[:, 0], {}
        if ended.any():
            infos = {
                "final_obs": self.batch.final_observations[:, 0].copy(),
                "_final_obs": ended,
                "final_info": {"score": self.batch.scores[:, 0].copy(), "_score": ended},
                "_final_info": ended,
            }
        return (
            observations[:, 0].copy(),
            rewards[:, 0].copy(),
            terminated[:, 0].copy(),
            truncated[:, 0].copy(),
            infos,
        )
