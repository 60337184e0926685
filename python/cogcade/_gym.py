"""The Gymnasium interfaces: one seat, with opponents in the others."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from cogcade import _arguments
from cogcade._arguments import SEATS, Actions, Features, Flags, Json, Path, Seeds
from cogcade._batch import Autoreset, Options
from cogcade._catalog import games
from cogcade._episode import check_render_mode
from cogcade._parallel import ParallelEnv
from cogcade._policies import Opponents, Pool, by_seat
from cogcade._snapshot import Snapshot
from cogcade._vector import VectorEnv

AUTORESETS: dict[AutoresetMode, Autoreset] = {
    AutoresetMode.NEXT_STEP: "next_step",
    AutoresetMode.SAME_STEP: "same_step",
    AutoresetMode.DISABLED: "never",
}


def all_but(seat: int, game: str, opponents: Opponents) -> dict[int, Pool]:
    """Opponents for every other seat, with the default baseline where none is named."""
    default = _arguments.configure(game, None, None).default_baseline
    pools = by_seat(opponents, _arguments.check_seat(seat))
    if seat in pools:
        raise ValueError(f"seat {seat} is yours, so it cannot also be an opponent's")
    return {other: pools.get(other, default) for other in SEATS if other != seat}


class GymEnv(gymnasium.Env[Features, Actions]):
    """One `seat` of a `parallel_env`, which is its attribute `parallel`.

    Seats that `opponents` does not name play the default baseline.
    """

    # `gymnasium.make` reads the class's.
    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        seat: int = 0,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ):
        options["opponents"] = all_but(seat, game, options.get("opponents"))
        self.parallel = ParallelEnv(game, variant, render_mode=render_mode, **options)
        [self._agent] = self.parallel.possible_agents
        self.metadata, self.render_mode = self.parallel.metadata, render_mode
        self.observation_space = self.parallel.observation_space(self._agent)
        self.action_space = self.parallel.action_space(self._agent)
        self.state_space = self.parallel.state_space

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

    def snapshot(self) -> Snapshot:
        """The position now, for `restore`."""
        return self.parallel.snapshot()

    def restore(self, snapshot: Snapshot, *, redraw: int | None = None) -> tuple[Features, Json]:
        """Goes to a position. With the seed `redraw`, its coming chance events are drawn anew."""
        observations, infos = self.parallel.restore(snapshot, redraw=redraw)
        return observations[self._agent], infos[self._agent]

    def state(self) -> Features:
        """All four seats' features, one after another, for a central critic."""
        return self.parallel.state()

    def action_masks(self) -> Flags:
        """Which choices can be played now, head after head."""
        return self.parallel.action_masks(self._agent)

    def baseline_action(self, baseline: str | None = None) -> Actions:
        """What a baseline, by default the game's first, would choose now."""
        return self.parallel.baseline_action(self._agent, baseline)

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
        seat: int = 0,
        threads: int = 1,
        record: bool = False,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ):
        options["opponents"] = all_but(seat, game, options.get("opponents"))
        self._mode = AutoresetMode(autoreset_mode)
        autoreset = AUTORESETS[self._mode]
        self.batch = VectorEnv(
            game, num_envs, variant, threads=threads, record=record, autoreset=autoreset, **options
        )
        self.render_mode = check_render_mode(render_mode)
        self.metadata = {
            "autoreset_mode": self._mode,
            "render_modes": ["rgb_array"],
            "render_fps": self.batch.steps_per_second,
        }
        self.num_envs = self.batch.num_envs
        self.single_observation_space = self.batch.single_observation_space
        self.single_action_space = self.batch.single_action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: Seeds = None, options: Json | None = None) -> tuple[Features, Json]:
        """With `options={"reset_mask": mask}`, it resets only the environments that are chosen."""
        super().reset(seed=seed if isinstance(seed, int) else None)
        return self.batch.reset(seed, mask=(options or {}).get("reset_mask"))[:, 0].copy(), {}

    def step(self, actions: Actions) -> tuple[Features, NDArray[np.float64], Flags, Flags, Json]:
        actions = _arguments.as_actions(actions, (self.num_envs, self.batch.action_shape[-1]))
        observations, rewards, terminated, truncated = self.batch.step(actions[:, None])
        return (
            observations[:, 0].copy(),
            rewards[:, 0].copy(),
            terminated[:, 0].copy(),
            truncated[:, 0].copy(),
            self._infos(terminated[:, 0].copy()),
        )

    def snapshot(self, index: int) -> Snapshot:
        """An environment's position now, for `restore`."""
        return self.batch.snapshot(index)

    def restore(
        self, snapshot: Snapshot, *, mask: ArrayLike | None = None, redraw: int | None = None
    ) -> tuple[Features, Json]:
        """As `VectorEnv.restore`, but it answers as `reset` does."""
        return self.batch.restore(snapshot, mask=mask, redraw=redraw)[:, 0].copy(), {}

    def state(self) -> Features:
        """All four seats' features, as `[environment, feature]`, for a central critic."""
        return self.batch.state()

    def action_masks(self) -> Flags:
        """Which choices can be played, as `[environment, choice]`, head after head."""
        return self.batch.action_masks()[:, 0]

    def baseline_actions(self, baseline: str | None = None) -> Actions:
        """What a baseline, by default the game's first, would choose now in each environment."""
        return self.batch.baseline_actions(baseline)[:, 0]

    def render(self) -> Any:
        return tuple(map(self.batch.render, range(self.num_envs))) if self.render_mode else None

    def _infos(self, ended: Flags) -> Json:
        if not ended.any():
            return {}
        final = {"score": self.batch.scores[:, 0].copy(), "_score": ended}
        if self._mode != AutoresetMode.SAME_STEP:
            return final
        return {
            "final_obs": self.batch.final_observations[:, 0].copy(),
            "_final_obs": ended,
            "final_info": final,
            "_final_info": ended,
        }


def register() -> None:
    """Gives Gymnasium an id for each game, and one for each variant."""
    for game in games().values():
        for variant in (None, *game.variants):
            name = game.name if variant is None else f"{game.name}-{variant}"
            gymnasium.register(
                f"cogcade/{name}-v0",
                entry_point="cogcade:GymEnv",
                vector_entry_point="cogcade:GymVectorEnv",
                kwargs={"game": game.name, "variant": variant},
            )
