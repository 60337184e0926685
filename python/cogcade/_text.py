"""The interface for language models."""

import json
from collections.abc import Mapping
from typing import TypeAlias

from cogcade import _native
from cogcade._arguments import Config, Json, Opponents, baselines, configure
from cogcade._episode import EpisodeEnv, Step

Messages: TypeAlias = list[dict[str, str]]


class TextEnv(EpisodeEnv):
    """Gives each seat the messages that a hosted model gets, and takes the model's raw text.

    Only the seats that owe a reply have an observation. The arguments are those of `parallel_env`,
    and:

    Args:
        prompt: The operator's guidance, for every agent.
        retry: As when hosted, a seat whose reply is unusable is asked once more before it falls
            back, while the game waits. With False it falls back at once.
    """

    def __init__(
        self,
        game: str,
        variant: str | None = None,
        *,
        config: Config = None,
        opponents: Opponents = None,
        prompt: str = "",
        retry: bool = True,
        render_mode: str | None = None,
    ):
        configured = configure(game, variant, config)
        lineup = _native.Lineup(configured, baselines(opponents), "text")
        super().__init__(configured, lineup, config, render_mode)
        self._prompt, self._retry = prompt, retry

    def reset(self, seed: int | None = None) -> tuple[dict[str, Messages], dict[str, Json]]:
        """Starts the episode of this seed, or without one that of the last seed plus one."""
        infos = self._start(seed)
        return self._observe(), infos

    def step(self, replies: Mapping[str, str]) -> Step[Messages]:
        """Takes a reply for each agent that was given messages.

        Its info then has the `order` that was read and its `repairs`, or else the `error` and
        whether the seat took the `fallback`.
        """
        owing = self._owing()
        self._check_step(replies, owing)
        for agent, text in replies.items():
            if agent not in owing:
                raise ValueError(f"{agent} owes no reply now; only {', '.join(owing)} did")
            if not isinstance(text, str):
                raise TypeError(f"{agent}'s reply must be text, not a {type(text).__name__}")
        outcomes = {agent: self._read(agent, text) for agent, text in replies.items()}
        feedback = self._episode.advance()
        step = self._report(self._observe(), feedback)
        *_, infos = step
        for agent, outcome in outcomes.items():
            infos[agent] |= {"order": None, "repairs": [], "error": None, "fallback": False}
            infos[agent] |= outcome
        return step

    def _read(self, agent: str, text: str) -> Json:
        # A tokenizer can leave half a character, which UTF-8 cannot carry.
        text = text.encode(errors="replace").decode()
        outcome: Json = json.loads(self._episode.reply(self._seats[agent], text, self._retry))
        return outcome

    def _owing(self) -> list[str]:
        return [agent for agent, seat in self._seats.items() if self._episode.owes(seat)]

    def _observe(self) -> dict[str, Messages]:
        return {agent: self._messages(self._seats[agent]) for agent in self._owing()}

    def _messages(self, seat: int) -> Messages:
        system, user = self._episode.messages(seat, self._prompt)
        return [{"role": "system", "content": system}, {"role": "user", "content": user}]
