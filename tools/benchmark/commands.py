"""The local commands, each as a whole process."""

import shutil
from collections import defaultdict

from harness import Bench, Input, Timed, rate, row

PLAY_TARGETS = {"cabinet": 22e6, "generals": 3e6, "knights": 2.6e6}
VERIFY_TARGETS = {"cabinet": 14e6, "generals": 1e6, "knights": 3.2e6}
EPISODES = defaultdict(lambda: 1000, cabinet=3000, generals=6000)
REPLAYS, MANY_REPLAYS = 1000, 10_000


def count(on: Input, usual: int) -> int:
    return max(1, usual // 20) if on.is_large else usual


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
            row("`play --jobs 2`", on, gain, "1.9 times", paired.peak_mb)
            single = bench.time(*bench.play(on, 1))
            row(
                "`play`, one episode", on, f"{single.wall_seconds * 1e3:.0f} ms", "", single.peak_mb
            )


def replays(bench: Bench) -> None:
    for on in bench.inputs():
        folder = bench.scratch / "replays"
        written = bench.once(*bench.play(on, count(on, REPLAYS), "--jobs", 1, "--out", folder))
        tick_row("`play --out`", on, written, {})
        if on.is_default:
            bare = bench.time(*bench.play(on, REPLAYS, "--jobs", 1))
            share = f"{bare.cpu_seconds / written.cpu_seconds:.0%} of `play`"
            row("`play --out`", on, share, "50%")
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
        # Each seed is played from all four seats.
        asked = ["--policy", baselines[on.game], *bench.seeds(seeds // 4), "--jobs", 1, "--json"]
        run = bench.time("eval", *on.arguments(), *asked)
        episodes = run.documents()[0]["policies"][0]["episodes"]
        share = episodes / run.cpu_seconds / (seeds / played.cpu_seconds)
        row("`eval`", on, f"{share:.0%} of `play`", "80%", run.peak_mb)
