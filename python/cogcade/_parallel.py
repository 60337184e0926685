"""The PettingZoo interface."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Unpack

import numpy as np
import pettingzoo
from gymnasium.spaces import Box, MultiDiscrete
from numpy.typing import ArrayLike

from cogcade._arguments import Actions, Features, Flags, Json, as_actions
from cogcade._batch import Options, recipe_of
from cogcade._episode import EpisodeEnv, Step


class ParallelEnv(EpisodeEnv[Features], pettingzoo.ParallelEnv[str, Features, ArrayLike]):
    """A game as a PettingZoo parallel environment, with the agents `seat_0` to `seat_3`.

    Args:
        game: A name from `cogcade.games()`.
        variant: By default the game's first.
        config: Config keys that replace the variant's.
        opponents: A policy for every seat but 0, or `{seat: policy}`. Other seats are agents. A
            policy is what `evaluate` takes; from a list of them, each episode draws one.
        shuffle_seats: Each episode moves the whole table on by a drawn number of seats.
        control: With "orders" a step is one order. With "raw" it is one tick of input.
        frame_skip: Under raw control, how many ticks a step holds its input for.
        layout: The edition of the features and actions; 1 is that of cogcade 0.1.0.
        render_mode: None or "rgb_array".
    """

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        render_mode: str | None = None,
        **options: Unpack[Options],
    ):
        super().__init__(recipe_of(game, variant, **options), render_mode)
        batch = self._single.batch
        self._observation_space, self.state_space = batch.feature_space(), batch.state_space()
        # One each, because a space carries its own random state.
        self._action_spaces = {agent: batch.action_space() for agent in self.possible_agents}
        self.observation_spaces = dict.fromkeys(self.possible_agents, self._observation_space)
        self.action_spaces = dict(self._action_spaces)
        self._spans = [slice(*it) for it in pairwise(accumulate(batch.lineup.choices, initial=0))]

    def observation_space(self, agent: str) -> "Box[np.float32]":
        return self._observation_space

    def action_space(self, agent: str) -> MultiDiscrete:
        return self._action_spaces[agent]

    def step(self, actions: Mapping[str, ArrayLike]) -> Step[Features]:
        """An agent that is out needs no action. It stays to the end, as its score can change."""
        self._check_step(actions, self._due())
        choices = np.zeros(self._single.batch.action_shape, np.int64)
        for agent, given in actions.items():
            action, heads = as_actions(given), len(self._spans)
            if len(action) != heads:
                raise ValueError(f"{agent}: an action has {heads} heads, not {len(action)}")
            choices[0, self._place(agent)] = action
        return self._step(choices)

    def state(self) -> Features:
        """All four seats' features, one after another, for a central critic."""
        state: Features = self._native.states()[0]
        return state

    def action_masks(self, agent: str) -> Flags:
        """Which choices the agent can play now, head after head."""
        masks: Flags = self._native.masks()[0, self._place(agent)]
        return masks

    def baseline_action(self, agent: str, baseline: str | None = None) -> Actions:
        """What a baseline, by default the game's first, would choose now in the agent's place."""
        action: Actions = self._single.batch.baseline_actions(baseline)[0, self._place(agent)]
        return action

    def _observe(self) -> dict[str, Features]:
        observations = self._single.batch.arrays.observations[0].copy()
        return dict(zip(self.possible_agents, observations, strict=True))

    def _take_stock(self) -> dict[str, Json]:
        infos = super()._take_stock()
        # In the form that a space's `sample` takes.
        for info, mask in zip(infos.values(), self._native.masks()[0].view(np.int8), strict=True):
            info["action_mask"] = tuple(mask[span] for span in self._spans)
        return infos


parallel_env = ParallelEnv
