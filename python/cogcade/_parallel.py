"""The PettingZoo interface."""

from collections.abc import Mapping

import numpy as np
import pettingzoo
from gymnasium.spaces import Box, MultiDiscrete
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike

from cogcade import _arguments
from cogcade._arguments import Config, Control, Features, Json, Opponents
from cogcade._episode import EpisodeEnv, Step


class ParallelEnv(EpisodeEnv, pettingzoo.ParallelEnv[str, Features, ArrayLike], EzPickle):
    """A game as a PettingZoo parallel environment, with the agents `seat_0` to `seat_3`.

    Args:
        game: A name from `cogcade.games()`.
        variant: By default the game's first.
        config: Config keys that replace the variant's.
        opponents: A baseline for every seat but 0, or `{seat: baseline}`. Other seats are agents.
        control: With "orders" a step is one order. With "raw" it is one tick of input.
        render_mode: None or "rgb_array".
    """

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        config: Config = None,
        opponents: Opponents = None,
        control: Control = "orders",
        render_mode: str | None = None,
    ):
        # Wrappers copy an environment by pickling it, which gives a new one with these arguments.
        options = {"config": config, "opponents": opponents, "control": control}
        EzPickle.__init__(self, game, variant, render_mode=render_mode, **options)
        configured = _arguments.configure(game, variant, config)
        lineup = _arguments.line_up(configured, opponents, control)
        super().__init__(configured, lineup, config, render_mode)
        self._observation_space = _arguments.observation_space(lineup)
        # One each, because a space carries its own random state.
        self._action_spaces = {it: _arguments.action_space(lineup) for it in self.possible_agents}
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._observation_space)
        self.action_spaces = dict(self._action_spaces)
        self._no_action = [0] * len(lineup.choices)
        self._active: list[str] = []

    def observation_space(self, agent: str) -> "Box[np.float32]":
        return self._observation_space

    def action_space(self, agent: str) -> MultiDiscrete:
        return self._action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Json | None = None
    ) -> tuple[dict[str, Features], dict[str, Json]]:
        """Starts the episode of this seed, or without one that of the last seed plus one."""
        infos = self._start(seed)
        self._active = list(self.agents)
        return self._observe(), infos

    def step(self, actions: Mapping[str, ArrayLike]) -> Step[Features]:
        """An agent that is out needs no action. It stays to the end, as its score can change."""
        self._check_step(actions, self._active)
        choices = [
            _arguments.as_actions(actions.get(agent, self._no_action)).tolist()
            for agent in self.possible_agents
        ]
        feedback = self._episode.step(choices)
        self._active = [a for a, it in zip(self.agents, feedback, strict=True) if it["active"]]
        return self._report(self._observe(), feedback)

    def _observe(self) -> dict[str, Features]:
        return dict(zip(self.possible_agents, self._episode.observe(), strict=True))


parallel_env = ParallelEnv
