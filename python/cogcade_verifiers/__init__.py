"""`TextEnv` as the `verifiers` task set "cogcade-verifiers". It needs `cogcade[verifiers]`.

A task is one seed, played from one seat. As when hosted, the model gets each turn as a chat of its
own, so an episode has a trace for each reply.
"""

import asyncio
import itertools
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from openai import AsyncOpenAI
from verifiers.v1.runtimes import ProgramResult, RuntimeConfig, SubprocessConfig

import cogcade
from cogcade._arguments import SEATS
from cogcade._gym import all_but

__all__ = ["GameEnv", "GameTaskset", "ReplyHarness"]


class GameConfig(vf.TasksetConfig):
    """The arguments of `TextEnv`, and the seed of the first task."""

    game: str = "generals"
    variant: str | None = None
    config: dict[str, Any] | None = None
    opponents: str | list[str] | None = None
    prompt: str = ""
    retry: bool = True
    penalty: float | None = None
    first_seed: int = 1_000_000


class GameData(vf.TaskData):
    seed: int
    seat: int


class GameTask(vf.Task[GameData, vf.State, vf.TaskConfig]):
    pass


def text_env(config: GameConfig, seat: int) -> cogcade.TextEnv:
    options = config.model_dump(include={"variant", "config", "prompt", "retry", "penalty"})
    opponents: Any = config.opponents
    return cogcade.TextEnv(config.game, opponents=all_but(seat, config.game, opponents), **options)


def chat_fields(messages: dict[str, list[dict[str, str]]]) -> dict[str, str]:
    [(system, user)] = messages.values()
    return {"system_prompt": system["content"], "prompt": user["content"]}


class GameTaskset(vf.Taskset[GameTask, GameConfig]):
    INFINITE = True

    def load(self) -> Iterator[GameTask]:
        envs = [text_env(self.config, seat) for seat in SEATS]
        for seed in itertools.count(self.config.first_seed):
            seat = seed % len(envs)
            opening = chat_fields(envs[seat].reset(seed)[0])
            data = GameData(name=f"{self.config.game}#{seed}", seed=seed, seat=seat, **opening)
            yield GameTask(data, self.config.task)


class ReplyHarness(vf.Harness[vf.HarnessConfig]):
    """Asks for one reply from this process, since a turn needs no tools and no sandbox."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: Any,
        trace: Any,
        runtime: Any,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: GameData,
    ) -> ProgramResult:
        said = {"system": data.system_prompt, "user": data.prompt}
        messages = [{"role": role, "content": content} for role, content in said.items()]
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            await client.chat.completions.create(model=ctx.model, messages=messages)
        return ProgramResult(exit_code=0, stdout="", stderr="")


class PlayerConfig(vf.AgentConfig):
    runtime: RuntimeConfig = SubprocessConfig()


class GameEnvConfig(vf.EnvConfig):
    player: PlayerConfig = PlayerConfig()


class GameEnv(vf.Env[GameEnvConfig]):
    async def run(self, task: GameTask, agents: Any) -> None:
        env = text_env(self.taskset.config, task.data.seat)
        messages, infos = env.reset(task.data.seed)
        [agent], traces, unusable = env.agents, [], 0
        while env.agents:
            turn = GameTask(task.data.model_copy(update=chat_fields(messages)), task.config)
            traces.append(await agents.player.run(turn))
            # An outage says nothing about the model, so it must not be scored as a bad reply.
            if not traces[-1].ok:
                raise RuntimeError(f"the model gave no reply: {traces[-1].errors}")
            messages, *_, infos = await asyncio.to_thread(env.step, {agent: traces[-1].last_reply})
            unusable += infos[agent]["error"] is not None
        for trace in traces:
            trace.record_reward("score", infos[agent]["score"])
            trace.record_reward("unusable_replies", unusable, weight=-env.penalty)
