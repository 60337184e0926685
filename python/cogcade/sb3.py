"""Stable-Baselines3 on the batched path. It needs the extra `cogcade[sb3]`."""

import time
from collections.abc import Iterable
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv as BaseVecEnv

from cogcade._arguments import Features, Flags, Json, as_actions
from cogcade._batch import Options
from cogcade._episode import check_render_mode
from cogcade._vector import VectorEnv

Indices: TypeAlias = int | Iterable[int] | None


class VecEnv(BaseVecEnv):
    """A `VectorEnv`, which is its attribute `batch`, with each agent as one of SB3's environments.

    So with no `opponents`, one policy learns in all four seats, and `num_envs` is four times the
    number of `episodes`. It reports finished episodes as SB3's `Monitor` does, with their `score`.
    """

    def __init__(
        self,
        game: str,
        episodes: int,
        variant: str | None = None,
        *,
        threads: int = 1,
        record: bool = False,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ):
        self.batch = VectorEnv(game, episodes, variant, threads=threads, record=record, **options)
        self.render_mode = check_render_mode(render_mode)
        self._agents = len(self.batch.seats)
        count = self.batch.num_envs * self._agents
        super().__init__(count, self.batch.single_observation_space, self.batch.single_action_space)
        self.metadata["render_fps"] = self.batch.steps_per_second
        self._returns, self._lengths = np.zeros(count), np.zeros(count, np.int64)
        self._started = time.monotonic()

    def reset(self) -> Features:
        observations = self.batch.reset(self._seeds[:: self._agents])
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return self._by_agent(observations)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = as_actions(actions, (self.num_envs, self.batch.action_shape[-1]))

    def step_wait(self) -> tuple[Features, NDArray[np.float32], Flags, list[Json]]:
        step: tuple[NDArray[Any], ...]
        step = self.batch.step(self._actions.reshape(self.batch.action_shape))
        observations, rewards, ended, _ = (self._by_agent(array) for array in step)
        self._returns += rewards
        self._lengths += 1
        infos: list[Json] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(ended):
            infos[index] = self._final_info(int(index))
        self._returns[ended], self._lengths[ended] = 0, 0
        return observations, rewards.astype(np.float32), ended, infos

    def action_masks(self) -> Flags:
        return self._by_agent(self.batch.action_masks())

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [self.batch.render(index) for index in range(self.batch.num_envs)]

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        raise NotImplementedError("the episodes are stepped in native code, and have no attributes")

    def env_method(
        self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the episodes have only action_masks, not {method_name}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type, indices: Indices = None) -> list[bool]:
        """SB3 asks this to learn whether the infos hold whole episodes, as a `Monitor`'s do."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def close(self) -> None:
        pass

    def _by_agent(self, array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(self.num_envs, *array.shape[2:]).copy()

    def _final_info(self, index: int) -> Json:
        place, elapsed = divmod(index, self._agents), time.monotonic() - self._started
        score = float(self.batch.scores[place])
        totals = {"r": float(self._returns[index]), "l": int(self._lengths[index]), "t": elapsed}
        return {
            "terminal_observation": self.batch.final_observations[place].copy(),
            "TimeLimit.truncated": False,
            "score": score,
            "episode": totals | {"score": score},
        }
