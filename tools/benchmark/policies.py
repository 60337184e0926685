"""What a policy author waits for: programs, champions, reviews and sweeps."""

import shlex
import sys

from commands import count
from harness import ROOT, Bench, rate, row

PROGRAM_SEEDS = 100
CHAMPION_EPISODES = 8
SWEEP_EPISODES = 2000


def programs(bench: Bench) -> None:
    bot = "exec:" + shlex.join([sys.executable, str(ROOT / "examples/bots/bot.py")])
    for on in bench.inputs():
        seeds = bench.seeds(count(on, PROGRAM_SEEDS))
        run = bench.time("eval", *on.arguments(), "--policy", bot, *seeds, "--jobs", 1, "--json")
        decisions = run.documents()[0]["policies"][0]["refusals"]["replies"]
        target = rate(5000, "decisions") if on.is_default else ""
        measured = rate(decisions / run.cpu_seconds, "decisions")
        row("The example bot under `eval`", on, measured, target, run.peak_mb)


def champions(bench: Bench) -> None:
    for on in bench.inputs():
        episodes, folder = count(on, CHAMPION_EPISODES), bench.scratch / f"champions {on}"
        table = bench.play(on, episodes, "--jobs", 1, *["--seat=champion"] * 4)
        run = bench.time(*table)
        bench.once(*table, "--out", folder)
        shown = (bench.once("replay", "show", it, "--json") for it in folder.glob("*.replay"))
        decisions = sum(len(it.documents()[0]["orders"]) for it in shown)
        measured = f"{run.cpu_seconds / decisions * 1e3:.2f} ms"
        row("A champion's mean decision", on, measured, "2 ms", run.peak_mb)


def reviews(bench: Bench) -> None:
    for on in bench.inputs():
        run = bench.once("replay", "review", bench.replay(on), "--seat", 0, "--jobs", 2)
        measured = f"{run.wall_seconds:.1f} s by the clock"
        row("`replay review`, two cores", on, measured, "10 s", run.peak_mb)


def sweeps(bench: Bench) -> None:
    for on in filter(lambda it: it.is_default, bench.inputs()):
        run = bench.once("sweep", *on.arguments(), "--episodes", SWEEP_EPISODES, "--jobs", 1)
        row(
            f"`sweep` of {SWEEP_EPISODES:,} episodes",
            on,
            f"{run.cpu_seconds:.1f} s",
            "",
            run.peak_mb,
        )
