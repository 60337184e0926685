"""Running and timing the command, and the inputs that it is timed on."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# Ten times the usual length, on the largest board or against the fullest horde.
LARGE = {
    "cabinet": {"maxTicks": 28800, "ballCount": 3, "startingLives": 12},
    "generals": {"maxTurns": 2400, "boardW": 32, "boardH": 32, "cityCount": 48},
    "knights": {"maxGames": 4, "maxTicks": 7200, "spawnCapAlive": 64, "spawnMaxPerMille": 1000}
    | {"spawnStartPerMille": 500, "zombieSpeed": 24, "zombieLungePx": 0, "zombieReach": 1},
}


@dataclass(frozen=True)
class Input:
    game: str
    variant: str
    is_default: bool = False
    is_large: bool = False

    def __str__(self) -> str:
        return f"{self.game} {'large' if self.is_large else self.variant}"

    def changes(self) -> dict[str, int]:
        return LARGE[self.game] if self.is_large else {}

    def arguments(self) -> list[str]:
        settings = [f"--set={key}={value}" for key, value in self.changes().items()]
        return [self.game, "--variant", self.variant, *settings]


@dataclass(frozen=True)
class Timed:
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float
    output: bytes

    def documents(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]

    def ticks(self) -> int:
        """The ticks in the results or verdicts that were printed."""
        keys = ("ticks", "finalTick", "turnsPlayed")
        return sum(next(line[key] for key in keys if key in line) for line in self.documents())


@dataclass(frozen=True)
class Bench:
    binary: Path
    viewer: Path | None
    scratch: Path
    seed: int
    runs: int
    trial_seconds: float

    def once(self, *arguments: object) -> Timed:
        # A child of this process would report this process's memory as its own least.
        memory, output = self.scratch / "memory", self.scratch / "output"
        command = map(str, ["time", "--format=%M", f"--output={memory}", self.binary, *arguments])
        with output.open("wb") as file:
            started = time.perf_counter()
            child = subprocess.Popen(list(command), stdout=file, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            wall_seconds = time.perf_counter() - started
        if status:
            raise SystemExit(f"failed: cogcade {' '.join(map(str, arguments))}")
        peak_mb = int(memory.read_text()) / 1024
        return Timed(usage.ru_utime + usage.ru_stime, wall_seconds, peak_mb, output.read_bytes())

    def time(self, *arguments: object) -> Timed:
        runs = [self.once(*arguments) for _ in range(self.runs)]
        return sorted(runs, key=lambda run: run.cpu_seconds)[len(runs) // 2]

    def games(self) -> list[Any]:
        return self.once("games", "--json").documents()

    def inputs(self) -> Iterator[Input]:
        for game in self.games():
            first = game["variants"][0]
            yield from (Input(game["game"], it, it == first) for it in game["variants"])
            if game["game"] in LARGE:
                yield Input(game["game"], first, is_large=True)

    def play(self, on: Input, episodes: int, *more: object) -> list[object]:
        common = ["--seed", self.seed, "--episodes", episodes, "--json"]
        return ["play", *on.arguments(), *common, *more]

    def seeds(self, count: int) -> list[str]:
        return ["--seeds", f"{self.seed}..{self.seed + count - 1}"]

    def replay(self, on: Input) -> Path:
        folder = self.scratch / f"one {on}"
        self.once(*self.play(on, 1, "--out", folder))
        return folder / f"{self.seed}.replay"


def rate(count: float, unit: str) -> str:
    return f"{count / 1e6:.3g} M {unit}/s" if count >= 1e5 else f"{count:,.0f} {unit}/s"


def row(job: str, on: object, measured: str, target: str = "", peak_mb: float = 0) -> None:
    memory = f"{peak_mb:.0f}" if peak_mb else ""
    print(f"| {job} | {on} | {measured} | {target} | {memory} |", flush=True)
