"""Positions to come back to, and the journals by which they cross to another process."""

import pickle
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

from cogcade import _native
from cogcade._batch import Batch, Recipe

# The calls that led to a position: each is a method of `Single`, with its arguments.
Journal: TypeAlias = list[tuple[str, tuple[Any, ...]]]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One moment of an episode, which `restore` can go back to any number of times."""

    _position: _native.Snapshot = field(repr=False)
    # How to get there again, and the hash to expect. A batch keeps no journal.
    _way: tuple[Recipe, Journal, int] | None = field(default=None, repr=False)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self._way is None:
            raise TypeError("a snapshot of a VectorEnv cannot be pickled; one of a single one can")
        return _snapshot_after, self._way


def position_of(snapshot: Snapshot) -> _native.Snapshot:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"restore() takes what snapshot() gave, not a {type(snapshot).__name__}")
    return snapshot._position


class Single:
    """A batch of one recorded episode. It is pickled as its journal, which is then played again."""

    def __init__(self, recipe: Recipe):
        self.batch = Batch(recipe, 1, 1, "never", True)
        self._journal: Journal = []

    def reset(self, seed: int | None) -> None:
        self.batch.reset([seed] if seed is not None else None)
        self._journal = [("reset", (int(self.batch.arrays.seeds[0]),))]

    def restore(self, snapshot: Snapshot, redraw: int | None) -> None:
        self.batch.restore(position_of(snapshot), redraw)
        # The last reset still decides the seeds to come.
        resets = [call for call in self._journal[:1] if call[0] == "reset"]
        self._journal = [*resets, ("restore", (snapshot, redraw))]

    def step(self, actions: Any) -> None:
        self.batch.step(actions)
        self._journal.append(("step", (actions,)))

    def reply(self, agent: int, text: str, may_retry: bool, penalty: float) -> str:
        outcome = self.batch.native.reply(0, agent, text, may_retry, penalty)
        self._journal.append(("reply", (agent, text, may_retry, penalty)))
        return outcome

    def snapshot(self) -> Snapshot:
        return Snapshot(self.batch.native.snapshot(0), self._way())

    def _way(self) -> tuple[Recipe, Journal, int]:
        return self.batch.recipe, self._journal.copy(), self.batch.native.hash(0)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = object.__new__(type(self))
        twin.batch, twin._journal = self.batch.__deepcopy__(memo), self._journal.copy()
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return (_single_after, self._way()) if self._journal else (Single, (self.batch.recipe,))


def _single_after(recipe: Recipe, journal: Journal, state_hash: int) -> Single:
    single = Single(recipe)
    for method, arguments in journal:
        getattr(single, method)(*arguments)
    if single.batch.native.hash(0) != state_hash:
        raise pickle.UnpicklingError(
            "the episode went another way when it was played again, so an opponent does not "
            "always choose alike; deepcopy has no such limit"
        )
    return single


def _snapshot_after(recipe: Recipe, journal: Journal, state_hash: int) -> Snapshot:
    return _single_after(recipe, journal, state_hash).snapshot()
