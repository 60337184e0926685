"""What the environments of one episode have in common."""

import json
import warnings
from collections.abc import Collection, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cogcade import _native
from cogcade._arguments import Json, Path
from cogcade._batch import Recipe
from cogcade._snapshot import Single, Snapshot

Observation = TypeVar("Observation")
Start: TypeAlias = tuple[dict[str, Observation], dict[str, Json]]
Step: TypeAlias = tuple[
    dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]
]


def check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f'render_mode is None or "rgb_array", not {render_mode!r}')
    return render_mode


class EpisodeEnv(Generic[Observation]):
    """One episode at a time, always recorded, with an agent in each seat that no opponent holds."""

    def __init__(self, recipe: Recipe, render_mode: str | None):
        self.render_mode = check_render_mode(render_mode)
        self._single = Single(recipe)
        batch = self._single.batch
        self.metadata: dict[str, Any] = {
            "name": f"cogcade_{batch.game.name}",
            "render_modes": ["rgb_array"],
            "render_fps": batch.lineup.steps_per_second,
            "is_parallelizable": True,
        }
        self.possible_agents = [f"seat_{seat}" for seat in batch.lineup.seats]
        self.agents: list[str] = []
        # The game never uses it, but wrappers do.
        self.np_random = np.random.default_rng()

    def reset(self, seed: int | None = None, options: Json | None = None) -> Start[Observation]:
        """Starts the episode of this seed, or without one of a seed that is drawn from the last."""
        self._single.reset(seed)
        self.np_random = np.random.default_rng(self.episode_seed % 2**64)
        return self._observe(), self._take_stock()

    def snapshot(self) -> Snapshot:
        """The position now, for `restore`."""
        return self._single.snapshot()

    def restore(self, snapshot: Snapshot, *, redraw: int | None = None) -> Start[Observation]:
        """Goes to a position, and answers as `reset` does.

        With the seed `redraw`, the chance events from there on are drawn from it.
        """
        self._single.restore(snapshot, redraw)
        return self._observe(), self._take_stock()

    @property
    def episode_seed(self) -> int:
        if not self._single.batch.is_started:
            raise RuntimeError("call reset() first")
        return int(self._single.batch.arrays.seeds[0])

    @property
    def tick(self) -> int:
        return self._native.tick(0)

    @property
    def state_hash(self) -> int:
        """The hash that a replay records for this tick."""
        return self._native.hash(0)

    @property
    def seating(self) -> dict[str, int]:
        """The seat that each agent holds, which differs from its name only if shuffled."""
        return dict(zip(self.possible_agents, self._native.seats(0), strict=True))

    @property
    def table(self) -> list[str]:
        """The name of the policy in each seat."""
        return self._native.labels(0)

    def view(self, agent: str) -> Json:
        """All that the agent may know, as a hosted seat is sent it."""
        view: Json = json.loads(self._native.view(0, self._place(agent)))
        return view

    def results(self) -> Json:
        """The results document, which is final once `agents` is empty."""
        results: Json = json.loads(self._native.results(0))
        return results

    def render(self) -> NDArray[np.uint8] | None:
        """The spectators' picture, with `render_mode="rgb_array"`."""
        if self.render_mode is None:
            warnings.warn('there is no picture without render_mode="rgb_array"', stacklevel=2)
            return None
        return self._native.render(0)

    def save_replay(self, path: Path, *, force: bool = False) -> None:
        """Writes the finished episode's replay; `force` replaces another file of that name."""
        if not self._native.is_finished(0):
            raise RuntimeError("play the episode to its end before saving it")
        self._native.save_replay(0, path, force)

    @property
    def _native(self) -> _native.Batch:
        return self._single.batch.native

    def _observe(self) -> dict[str, Observation]:
        raise NotImplementedError

    def _place(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}; they are {self.possible_agents}")
        return self.possible_agents.index(agent)

    def _by_agent(self, array: NDArray[Any]) -> dict[str, Any]:
        return dict(zip(self.possible_agents, array[0].tolist(), strict=True))

    def _take_stock(self) -> dict[str, Json]:
        """Brings `agents` up to date, and gives the infos."""
        self.agents = [] if self._native.is_finished(0) else list(self.possible_agents)
        arrays = self._single.batch.arrays
        active, scores = self._by_agent(arrays.active), self._by_agent(arrays.scores)
        return {it: {"active": active[it], "score": scores[it]} for it in self.possible_agents}

    def _check_step(self, given: Mapping[str, object], needed: Collection[str]) -> None:
        if self._native.is_finished(0):
            raise RuntimeError("the episode is over; call reset()")
        if not isinstance(given, Mapping):
            raise TypeError(f"step() takes a dict by agent, not a {type(given).__name__}")
        for agent in given:
            self._place(agent)
        if missing := [agent for agent in needed if agent not in given]:
            raise ValueError(f"step() was given nothing for {', '.join(missing)}")

    def _due(self) -> list[str]:
        """The agents that the game waits for."""
        agents = enumerate(self.possible_agents)
        return [agent for place, agent in agents if self._native.is_due(0, place)]

    def _step(self, actions: NDArray[np.int64]) -> Step[Observation]:
        self._single.step(actions)
        arrays = self._single.batch.arrays
        return (
            self._observe(),
            self._by_agent(arrays.rewards),
            self._by_agent(arrays.terminated),
            self._by_agent(arrays.truncated),
            self._take_stock(),
        )
