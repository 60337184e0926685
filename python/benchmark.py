"""Times the batched API under random actions, beside whichever peers are installed.

The peers are `pettingzoo[butterfly]`, `multi-agent-ale-py` with `ale-py`, and `generals-bots`.
Resets are timed, and choosing actions is not.
"""

import argparse
import itertools
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

# Time the installed package: the source beside this script has no native module.
sys.path.pop(0)

import cogcade

# It does some work, and says how many units that was.
Work = Callable[[], int]

ENVS, THREADED_ENVS = 64, 1024
PREPARED_STEPS = 101
PEER_STEPS = 20
GENERALS_TURNS, GENERALS_SIDES, GENERALS_CADENCE = 240, (16, 16), 8


class Job(NamedTuple):
    name: str
    unit: str
    prepare: Callable[[], Work]
    threads: int = 1


def batched(game: str, units_per_step: int, threads: int, **options: Any) -> Work:
    envs = ENVS if threads == 1 else THREADED_ENVS
    env = cogcade.VectorEnv(game, envs, threads=threads, **options)
    shape = (PREPARED_STEPS, *env.action_shape)
    actions = itertools.cycle(
        np.random.default_rng(0).integers(env.single_action_space.nvec, size=shape)
    )
    env.reset(0)

    def work() -> int:
        _, _, terminated, _ = env.step(next(actions))
        # A step that ends a game early may be short, so it counts as a single unit.
        cut_short = int(terminated.all(axis=1).sum()) if units_per_step > 1 else 0
        return envs * units_per_step - cut_short * (units_per_step - 1)

    return work


def pettingzoo_peer(env: Any) -> Work:
    env.reset(seed=0)
    choices = env.action_space(env.agents[0]).n
    shape = (PREPARED_STEPS, len(env.agents))
    actions = itertools.cycle(np.random.default_rng(0).integers(choices, size=shape).tolist())

    def work() -> int:
        for action in itertools.islice(actions, PEER_STEPS):
            env.step(dict(zip(env.agents, action, strict=False)))
            if not env.agents:
                env.reset()
        return PEER_STEPS

    return work


def warlords() -> Work:
    from pettingzoo.atari import warlords_v3

    roms = str(resources.files("ale_py") / "roms")
    return pettingzoo_peer(warlords_v3.parallel_env(obs_type="ram", auto_rom_install_path=roms))


def zombies() -> Work:
    from pettingzoo.butterfly import knights_archers_zombies_v11

    return pettingzoo_peer(knights_archers_zombies_v11.parallel_env(obs_method="vector"))


def generals_bots() -> Work:
    """Its own random agents choose, and that is timed too."""
    from generals import GridFactory, PettingZooGenerals
    from generals.agents import RandomAgent

    agents = [RandomAgent(name) for name in ("red", "blue")]
    grids = GridFactory(min_grid_dims=GENERALS_SIDES, max_grid_dims=GENERALS_SIDES, seed=0)
    env = PettingZooGenerals([it.id for it in agents], grids, truncation=GENERALS_TURNS)

    def work() -> int:
        (views, _), turns = env.reset(), 0
        while True:
            views, _, *ended, _ = env.step({it.id: it.act(views[it.id]) for it in agents})
            turns += 1
            if any(ended):
                return turns

    return work


def jobs(most_threads: int) -> Iterator[Job]:
    for threads in sorted({1, most_threads}):
        ours = partial(batched, threads=threads)
        cadence = {"directiveEvery": GENERALS_CADENCE}
        for name, unit, prepare in (
            ("cabinet, raw", "ticks", partial(ours, "cabinet", 1, control="raw")),
            ("knights, raw", "ticks", partial(ours, "knights", 1, control="raw")),
            (
                "generals, every turn",
                "seat views",
                partial(ours, "generals", 4, config={"directiveEvery": 1}),
            ),
            ("generals", "turns", partial(ours, "generals", GENERALS_CADENCE, config=cadence)),
        ):
            yield Job(f"cogcade {name}", unit, prepare, threads)
    yield Job("PettingZoo warlords", "ticks", warlords)
    yield Job("PettingZoo knights_archers_zombies", "ticks", zombies)
    yield Job("generals-bots", "turns", generals_bots)


def trial(work: Work, seconds: float) -> tuple[float, float]:
    """Units for each second of CPU, and for each second on the clock."""
    units, cpu, wall = 0, time.process_time(), time.perf_counter()
    while time.process_time() - cpu < seconds:
        units += work()
    return units / (time.process_time() - cpu), units / (time.perf_counter() - wall)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument("--seconds", type=float, default=1.0, help="CPU time of a trial")
    parser.add_argument("--trials", type=int, default=3, help="trials to take the median of")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for threaded runs")
    args = parser.parse_args()
    if min(args.seconds, args.trials, args.threads) <= 0:
        parser.error("--seconds, --trials and --threads must be above 0")
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    for job in jobs(args.threads):
        try:
            # Peers print greetings.
            with redirect_stdout(sys.stderr):
                work = job.prepare()
        except ImportError as missing:
            print(f"{job.name} is skipped: {missing}", file=sys.stderr)
            continue
        # Untimed, because a peer compiles on first use.
        work()
        trials = [trial(work, args.seconds) for _ in range(args.trials)]
        cpu, wall = (round(statistics.median(rates)) for rates in zip(*trials, strict=True))
        row = {"job": job.name, "unit": job.unit, "threads": job.threads}
        line = f"{job.name:36} {job.threads:2} threads {cpu:11,} /CPU-s {wall:11,} /s  {job.unit}"
        as_json = json.dumps(row | {"perCpuSecond": cpu, "perSecond": wall})
        print(as_json if args.json else line, flush=True)


if __name__ == "__main__":
    main()
