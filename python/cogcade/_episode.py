"""What the environments of one episode have in common."""

import json
import warnings
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cogcade import _native
from cogcade._arguments import Config, Json, Path, choose_seed, first_seed

Observation = TypeVar("Observation")
Step: TypeAlias = tuple[
    dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]
]


class EpisodeEnv:
    """One episode at a time, always recorded, with an agent in each seat that no baseline holds."""

    def __init__(
        self, game: _native.Game, lineup: _native.Lineup, config: Config, render_mode: str | None
    ):
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f'render_mode is None or "rgb_array", not {render_mode!r}')
        self.render_mode = render_mode
        self.metadata: dict[str, Any] = {
            "name": f"cogcade_{game.name}",
            "render_modes": ["rgb_array"],
            "render_fps": game.ticks_per_second,
        }
        self._lineup, self._first_seed = lineup, first_seed(config)
        self._seats = {f"seat_{seat}": seat for seat in lineup.seats}
        self._started: _native.Episode | None = None
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []

    @property
    def episode_seed(self) -> int:
        return self._episode.seed

    @property
    def tick(self) -> int:
        return self._episode.tick

    @property
    def state_hash(self) -> int:
        """The hash that a replay records for this tick."""
        return self._episode.hash

    def view(self, agent: str) -> Json:
        """All that the agent may know, as a hosted seat is sent it."""
        self._check_known([agent])
        view: Json = json.loads(self._episode.view(self._seats[agent]))
        return view

    def results(self) -> Json:
        """The results document, which is final once `agents` is empty."""
        results: Json = json.loads(self._episode.results())
        return results

    def render(self) -> NDArray[np.uint8] | None:
        """The spectators' picture, with `render_mode="rgb_array"`."""
        if self.render_mode is None:
            warnings.warn('there is no picture without render_mode="rgb_array"', stacklevel=2)
            return None
        return self._episode.render()

    def save_replay(self, path: Path, *, force: bool = False) -> None:
        """Writes the finished episode's replay; `force` replaces another file of that name."""
        self._episode.save_replay(path, force)

    @property
    def _episode(self) -> _native.Episode:
        if self._started is None:
            raise RuntimeError("call reset() first")
        return self._started

    def _start(self, seed: int | None) -> dict[str, Json]:
        following = self._started.seed + 1 if self._started else self._first_seed
        self._started = _native.Episode(self._lineup, choose_seed(seed, following))
        self.agents = list(self.possible_agents)
        return {agent: {"active": True} for agent in self.agents}

    def _check_known(self, agents: Collection[str]) -> None:
        for agent in agents:
            if agent not in self._seats:
                raise ValueError(f"there is no agent {agent!r}; they are {self.possible_agents}")

    def _check_step(self, given: Mapping[str, object], needed: Collection[str]) -> None:
        if self._episode.is_finished:
            raise RuntimeError("the episode is over; call reset()")
        if not isinstance(given, Mapping):
            raise TypeError(f"step() takes a dict by agent, not a {type(given).__name__}")
        self._check_known(given)
        if missing := [agent for agent in needed if agent not in given]:
            raise ValueError(f"step() was given nothing for {', '.join(missing)}")

    def _report(
        self, observations: dict[str, Observation], feedback: "list[_native.Feedback]"
    ) -> Step[Observation]:
        by_agent = list(zip(self.possible_agents, feedback, strict=True))
        if self._episode.is_finished:
            self.agents = []
        return (
            observations,
            {agent: it["reward"] for agent, it in by_agent},
            {agent: it["terminated"] for agent, it in by_agent},
            {agent: it["truncated"] for agent, it in by_agent},
            {agent: {"active": it["active"], "score": it["score"]} for agent, it in by_agent},
        )
