"""The folder of a run: every prompt that was tried, its episodes, and what they cost."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Self

from cogcade import _native
from cogcade._arguments import Json, to_json
from cogcade._evaluation import ROWS_FILE, Evaluation, evaluate, read_evaluation

VERDICT_SEEDS = 1000
"""The most that one verdict plays."""
FIRST_VERDICT_SEED = 1 << 42


@dataclass(frozen=True)
class Table:
    """All but the prompt that decides how an episode goes."""

    game: str
    variant: str | None
    config: Json
    field: str | list[str] | None
    schedule: Literal["field", "team"]
    model: str | None
    effort: str | None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def replies(rows: list[Json]) -> int:
    """How many models gave in these episodes, from a provider or from the cache."""
    usages = (seat["usage"] for row in rows for seat in row["seats"])
    return sum(usage["calls"] + usage["cached"] for usage in usages)


class Trials:
    """Plays prompts. What has been played is kept, and is never paid for again."""

    def __init__(self, folder: Path, table: Table, pace: dict[str, Any]):
        self.folder, self._table, self._pace = folder, table, pace
        spent = folder / "calls.json"
        self._spent: dict[str, int] = json.loads(spent.read_bytes()) if spent.exists() else {}

    @classmethod
    def open(cls, folder: Path, table: Table, settings: list[Any], **pace: Any) -> Self:
        """Refuses a folder that holds anything but this same run."""
        run = json.loads(to_json(asdict(table) | {"prompt or seed counts": settings}))
        trials, stored = cls(folder, table, pace), folder / "improve.json"
        # A run that has cost nothing yet, such as one with a misspelt model, binds nobody.
        if stored.exists() and trials.calls():
            earlier = json.loads(stored.read_bytes())
            if changed := [key for key in run if run[key] != earlier.get(key)]:
                raise ValueError(f"{folder} holds a run that differs in its {changed[0]}")
        elif not stored.exists() and folder.exists() and any(folder.iterdir()):
            raise FileExistsError(f"{folder} holds other files; choose an empty folder")
        trials.write(stored.name, json.dumps(run, indent=2))
        return trials

    @property
    def is_team(self) -> bool:
        return self._table.schedule == "team"

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.part")
        draft.write_text(text + "\n", encoding="utf-8")
        return draft.replace(path)

    def calls(self, purpose: str = "") -> int:
        return sum(calls for name, calls in self._spent.items() if name.startswith(purpose))

    def charge(self, name: str, calls: int) -> None:
        self._spent[name] = self._spent.get(name, 0) + calls
        self.write("calls.json", json.dumps(self._spent, indent=2))

    def play(self, prompt: str, seeds: range, limit: int) -> tuple[Path, list[Json]]:
        """One episode of each seed, and their folder. `limit` is for the calls of the search."""
        name = f"search/{_digest(prompt)}-{seeds.start}"
        policies = [self._policy("candidate", prompt)]
        rows = self._evaluate(name, policies, seeds, limit - self.calls("search")).rows
        return self.folder / name, rows

    def compare(self, start: str, candidate: str, limit: int) -> Evaluation | None:
        """The paired verdict, as far as `limit` calls in all will take it."""
        name = f"verdicts/{_digest(candidate)}"
        # An extended search may have another winner, which gets seeds that nobody has looked at.
        self.charge(name, 0)
        verdicts = [it for it in self._spent if it.startswith("verdicts")]
        first = FIRST_VERDICT_SEED + verdicts.index(name) * VERDICT_SEEDS
        policies = [self._policy("start", start), self._policy("candidate", candidate)]
        seeds = range(first, first + VERDICT_SEEDS)
        try:
            return self._evaluate(name, policies, seeds, limit - self.calls(), until_decided=True)
        except _native.BudgetSpent:
            rows = self.folder / name / ROWS_FILE
            return read_evaluation(rows.parent) if rows.exists() and rows.stat().st_size else None

    def _policy(self, label: str, prompt: str) -> str:
        path = self.write(f"prompts/{_digest(prompt)}.txt", prompt)
        model = self._table.model
        return f"{label}=prompt@{model}={path}" if model else f"{label}=prompt:{path}"

    def _evaluate(
        self, name: str, policies: Sequence[str], seeds: range, calls: int, **options: Any
    ) -> Evaluation:
        table, calls = self._table, max(calls, 0)
        try:
            evaluation = evaluate(
                table.game,
                policies,
                variant=table.variant,
                config=table.config,
                field=table.field if isinstance(table.field, str | None) else list(table.field),
                schedule=table.schedule,
                seeds=seeds,
                one_seat=not self.is_team,
                out=self.folder / name,
                max_calls=calls,
                effort=table.effort,
                **self._pace,
                **options,
            )
        except _native.BudgetSpent:
            self.charge(name, calls)
            raise
        # The calls of a run that was cut short come back from the cache, and are charged then.
        uncharged = replies(evaluation.rows) - self._spent.get(name, 0)
        self.charge(name, max(evaluation.summary["calls"], uncharged))
        return evaluation
