"""The interface for language models."""

import json
import math
from collections.abc import Mapping
from typing import TypeAlias, Unpack

import numpy as np

from cogcade._arguments import LAYOUT, Json, Steering
from cogcade._batch import Recipe, TableOptions
from cogcade._episode import EpisodeEnv, Step

Messages: TypeAlias = list[dict[str, str]]


class TextEnv(EpisodeEnv[Messages]):
    """Gives each seat the messages that a hosted model gets, and takes the model's raw text.

    Only the seats that owe a reply have an observation. The arguments are those of `parallel_env`
    that do not concern actions, and:

    Args:
        prompt: The operator's guidance, for every agent.
        retry: As when hosted, a seat whose reply is unusable is asked once more before it falls
            back, while the game waits. With False it falls back at once.
        penalty: What each unusable reply takes off the reward. By default it is twice the game's
            range of scores, so that no play can make up for one. It never changes the score.
    """

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        prompt: str = "",
        retry: bool = True,
        penalty: float | None = None,
        render_mode: str | None = None,
        **options: Unpack[TableOptions],
    ):
        if penalty is not None and not 0 <= penalty < math.inf:
            raise ValueError(f"penalty is what a reply costs, so 0 or more, not {penalty}")
        super().__init__(Recipe(game, variant, Steering("text", 1, LAYOUT), **options), render_mode)
        self._prompt, self._retry = prompt, retry
        self.penalty = self._single.batch.lineup.default_penalty if penalty is None else penalty

    def step(self, replies: Mapping[str, str]) -> Step[Messages]:
        """Takes a reply for each agent that was given messages.

        Its info then has the `order` that was read and its `repairs`, or else the `error` and
        whether the seat took the `fallback`.
        """
        owing = self._due()
        self._check_step(replies, owing)
        for agent, text in replies.items():
            if agent not in owing:
                raise ValueError(f"{agent} owes no reply now; only {', '.join(owing)} did")
            if not isinstance(text, str):
                raise TypeError(f"{agent}'s reply must be text, not a {type(text).__name__}")
        outcomes = {agent: self._read(agent, text) for agent, text in replies.items()}
        step = self._step(np.zeros(self._single.batch.action_shape, np.int64))
        *_, infos = step
        for agent, outcome in outcomes.items():
            infos[agent] |= {"order": None, "repairs": [], "error": None, "fallback": False}
            infos[agent] |= outcome
        return step

    def _read(self, agent: str, text: str) -> Json:
        # A tokenizer can leave half a character, which UTF-8 cannot carry.
        text = text.encode(errors="replace").decode()
        read = self._single.reply(self._place(agent), text, self._retry, self.penalty)
        outcome: Json = json.loads(read)
        return outcome

    def _observe(self) -> dict[str, Messages]:
        return {agent: self._messages(agent) for agent in self._due()}

    def _messages(self, agent: str) -> Messages:
        system, user = self._native.messages(0, self._place(agent), self._prompt)
        return [{"role": "system", "content": system}, {"role": "user", "content": user}]
