"""Replays as plain records."""

import json
from dataclasses import dataclass, field

from cogcade import _native
from cogcade._arguments import Json, Path


@dataclass(frozen=True)
class Replay:
    """A replay, played through. `orders`, `failures` and `events` are rows for a data frame."""

    game: str
    seed: int
    ticks: int
    final_hash: int
    problem: str | None
    """Why the replay does not verify, or None if it does."""
    config: Json = field(repr=False)
    results: Json = field(repr=False)
    orders: list[Json] = field(repr=False)
    failures: list[Json] = field(repr=False)
    events: list[Json] = field(repr=False)


def read_replay(path: Path) -> Replay:
    """Reads and verifies a replay of any game, compressed or not."""
    return Replay(**json.loads(_native.read_replay(path)))
