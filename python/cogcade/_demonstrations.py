"""A baseline's play as arrays, for imitation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from cogcade._arguments import Actions, Features, Flags
from cogcade._batch import Options
from cogcade._vector import VectorEnv


@dataclass(frozen=True, repr=False)
class Demonstrations:
    """A row for each choice. An agent's rows of one episode lie together, in the order of play."""

    observations: Features
    actions: Actions
    masks: Flags
    rewards: NDArray[np.float64]
    """An agent's last row also has what it earned after it was out."""
    terminated: Flags
    """True on an agent's last row of an episode."""
    seeds: NDArray[np.int64]
    seats: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.actions)

    def __repr__(self) -> str:
        return f"Demonstrations of {len(self)} choices"


def demonstrations(
    game: str,
    baseline: str | None = None,
    variant: str | None = None,
    *,
    seeds: Sequence[int] = range(1, 11),
    threads: int = 1,
    **options: Unpack[Options],
) -> Demonstrations:
    """Plays each seed with a baseline's actions for every agent, and keeps what they did.

    The other arguments are those of `VectorEnv`.
    """
    if len(seeds) == 0:
        raise ValueError("seeds is empty")
    env = VectorEnv(game, len(seeds), variant, threads=threads, autoreset="never", **options)
    observations = env.reset(seeds)
    seats, steps = env.seating, []
    # The row of each agent's latest choice.
    latest: NDArray[Any] = np.zeros(env.active.shape, np.int64)
    rewards, count = [], 0
    while (active := env.active.copy()).any():
        actions = env.baseline_actions(baseline)
        agents = np.flatnonzero(active)
        steps.append((agents, observations[active], actions[active], env.action_masks()[active]))
        latest[active], count = count + np.arange(len(agents)), count + len(agents)
        observations, paid, *_ = env.step(actions)
        rewards.append((latest.flatten(), paid.flatten()))

    agents, seen, chosen, masks = (np.concatenate(it) for it in zip(*steps, strict=True))
    rows, amounts = (np.concatenate(it) for it in zip(*rewards, strict=True))
    order = np.argsort(agents, kind="stable")
    return Demonstrations(
        observations=seen[order],
        actions=chosen[order],
        masks=masks[order],
        rewards=np.bincount(rows, amounts, count).astype(np.float64)[order],
        terminated=np.isin(order, latest),
        seeds=env.seeds[agents[order] // len(env.seats)],
        seats=seats.ravel()[agents[order]],
    )
