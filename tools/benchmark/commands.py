"""The local commands, each as a whole process."""

import shlex
import shutil
import sys
from collections import defaultdict

from harness import ROOT, Bench, Input, Timed, rate, row

PLAY_TARGETS = {"cabinet": 14e6, "generals": 2.2e6, "knights": 2.1e6}
VERIFY_TARGETS = {"cabinet": 9e6, "generals": 0.6e6, "knights": 2.4e6}
EPISODES = defaultdict(lambda: 1000, cabinet=3000, generals=6000)
REPLAYS, MANY_REPLAYS = 1000, 10_000


def count(on: Input, usual: int) -> int:
    return usual // 20 if on.is_large else usual


def tick_row(job: str, on: Input, run: Timed, targets: dict[str, float]) -> None:
    target = rate(targets[on.game], "ticks") if on.is_default and on.game in targets else ""
    row(job, on, rate(run.ticks() / run.cpu_seconds, "ticks"), target, run.peak_mb)


def play(bench: Bench) -> None:
    for on in bench.inputs():
        episodes = count(on, EPISODES[on.game])
        alone = bench.time(*bench.play(on, episodes, "--jobs", 1))
        tick_row("`play`", on, alone, PLAY_TARGETS)
        if on.is_default:
            paired = bench.time(*bench.play(on, episodes, "--jobs", 2))
            outcome = "same" if paired.output == alone.output else "DIFFERENT"
            gain = f"{alone.wall_seconds / paired.wall_seconds:.2f} times, {outcome} output"
            row("`play --jobs 2`", on, gain, "1.8 times", paired.peak_mb)
            single = bench.time(*bench.play(on, 1))
            row(
                "`play`, one episode", on, f"{single.wall_seconds * 1e3:.0f} ms", "", single.peak_mb
            )


def replays(bench: Bench) -> None:
    for on in bench.inputs():
        folder = bench.scratch / "replays"
        written = bench.once(*bench.play(on, count(on, REPLAYS), "--jobs", 1, "--out", folder))
        tick_row("`play --out`", on, written, {})
        verified = bench.time("replay", "verify", folder, "--jobs", 1, "--json")
        tick_row("`replay verify`", on, verified, VERIFY_TARGETS)
        shutil.rmtree(folder)
        if on.is_default:
            bench.once(*bench.play(on, MANY_REPLAYS, "--out", folder))
            verified = bench.once("replay", "verify", folder, "--jobs", 1, "--json")
            tick_row(f"`replay verify`, {MANY_REPLAYS:,} files", on, verified, {})
            shutil.rmtree(folder)


def watching(bench: Bench) -> None:
    for on in bench.inputs():
        replay = bench.replay(on)
        shown = bench.time("replay", "show", replay, "--turn", 0, "--seat", 0)
        row("`replay show --turn`", on, f"{shown.cpu_seconds * 1e3:.0f} ms", "", shown.peak_mb)
        filmed = bench.once("replay", "gif", replay)
        row("`replay gif`, all of it", on, f"{filmed.cpu_seconds:.1f} s", "", filmed.peak_mb)


def evaluate(bench: Bench) -> None:
    baselines = {game["game"]: game["baselines"][0] for game in bench.games()}
    for on in bench.inputs():
        seeds = count(on, EPISODES[on.game])
        played = bench.time(*bench.play(on, seeds, "--jobs", 1))
        span = f"{bench.seed}..{bench.seed + seeds - 1}"
        asked = ["--policy", baselines[on.game], "--seeds", span, "--jobs", 1, "--json"]
        run = bench.time("eval", *on.arguments(), *asked)
        episodes = run.documents()[0]["policies"][0]["episodes"]
        share = episodes / run.cpu_seconds / (seeds / played.cpu_seconds)
        row("`eval`", on, f"{share:.0%} of `play`", "80%", run.peak_mb)


def programs(bench: Bench) -> None:
    bot = "exec:" + shlex.join([sys.executable, str(ROOT / "examples/bots/bot.py")])
    for on in bench.inputs():
        run = bench.once(*bench.play(on, count(on, 60), "--jobs", 1, "--seat", bot))
        turns = sum(results["llmTurns"][0] for results in run.documents())
        measured = rate(turns / run.wall_seconds, "decisions") + " by the clock"
        row("`exec:` seat in Python", on, measured, "", run.peak_mb)
