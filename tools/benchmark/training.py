"""The batched Python API under random actions, beside whichever peers are installed.

The peers are `pettingzoo[butterfly]`, `multi-agent-ale-py` with `ale-py`, and `generals-bots`.
Resets are timed, and choosing actions is not.
"""

import itertools
import multiprocessing
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from importlib import resources
from typing import Any, NamedTuple

from harness import Bench, Input, rate, row

# It does some work, and says how many units that was.
Work = Callable[[], int]

ENVS, THREADED_ENVS = 64, 1024
PREPARED_STEPS = 101
PEER_STEPS = 20
GENERALS_TURNS, GENERALS_SIDES, GENERALS_CADENCE = 240, (16, 16), 8
# The peer's board, for a like comparison.
LIKE_BOARD = {"boardW": GENERALS_SIDES[0], "boardH": GENERALS_SIDES[1]}
EVALUATED_SEEDS = 20


class Way(NamedTuple):
    """One way to train on a game."""

    name: str
    unit: str
    units_per_step: int
    target: float
    options: dict[str, Any]
    changes: dict[str, int]


WAYS = {
    "cabinet": [Way("raw", "ticks", 1, 4e6, {"control": "raw"}, {})],
    "knights": [Way("raw", "ticks", 1, 1.5e6, {"control": "raw"}, {})],
    "generals": [
        Way("a plan every turn", "seat views", 4, 2e6, {}, {"directiveEvery": 1} | LIKE_BOARD),
        Way("orders", "turns", GENERALS_CADENCE, 0, {}, {"directiveEvery": GENERALS_CADENCE}),
    ],
}


class Job(NamedTuple):
    name: str
    on: object
    unit: str
    prepare: Callable[[], Work]
    target: float = 0
    by_the_clock: bool = False


def random_actions(choices: Any, shape: tuple[int, ...]) -> Any:
    import numpy as np

    return np.random.default_rng(0).integers(choices, size=(PREPARED_STEPS, *shape))


def batched(on: Input, way: Way, seed: int, envs: int, threads: int) -> Work:
    import cogcade

    config = way.changes | on.changes()
    env = cogcade.VectorEnv(
        on.game, envs, on.variant, config=config, threads=threads, **way.options
    )
    actions = itertools.cycle(random_actions(env.single_action_space.nvec, env.action_shape))
    env.reset(seed)

    def work() -> int:
        _, _, terminated, _ = env.step(next(actions))
        # A step that ends a game early may be short, so it counts as a single unit.
        cut_short = int(terminated.all(axis=1).sum()) if way.units_per_step > 1 else 0
        return envs * way.units_per_step - cut_short * (way.units_per_step - 1)

    return work


def evaluated(on: Input, seed: int) -> Work:
    """The function does no work of its own, so all of the time is cogcade's."""
    import cogcade

    env = cogcade.parallel_env(on.game, on.variant)
    env.reset(seed)
    order = cogcade.order(on.game, [0] * len(env.action_space("seat_0").nvec), env.view("seat_0"))
    firsts = itertools.count(seed, EVALUATED_SEEDS)

    def work() -> int:
        first, views = next(firsts), itertools.count()

        def policy(view: dict[str, Any]) -> dict[str, Any]:
            next(views)
            return order

        seeds = range(first, first + (1 if on.is_large else EVALUATED_SEEDS))
        cogcade.evaluate(on.game, [policy], variant=on.variant, config=on.changes(), seeds=seeds)
        return next(views)

    return work


def pettingzoo_peer(env: Any) -> Work:
    env.reset(seed=0)
    choices = env.action_space(env.agents[0]).n
    actions = itertools.cycle(random_actions(choices, (len(env.agents),)).tolist())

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


def jobs(bench: Bench) -> Iterator[Job]:
    cores = os.cpu_count() or 1
    for on in bench.inputs():
        if on.is_default or on.is_large:
            prepare = partial(evaluated, on, bench.seed)
            yield Job(
                "A function under `evaluate`", on, "decisions", prepare, 60_000 * on.is_default
            )
        for way in WAYS.get(on.game, []):
            name, batch = f"`VectorEnv`, {way.name}", partial(batched, on, way, bench.seed)
            yield Job(name, on, way.unit, partial(batch, ENVS, 1), way.target * on.is_default)
            if on.is_default and cores > 1:
                for threads in (1, cores):
                    wide = f"{name}, {THREADED_ENVS:,} environments, threads={threads}"
                    prepare = partial(batch, THREADED_ENVS, threads)
                    yield Job(wide, on, way.unit, prepare, by_the_clock=True)
    yield Job("PettingZoo", "warlords", "ticks", warlords)
    yield Job("PettingZoo", "knights_archers_zombies", "ticks", zombies)
    yield Job("generals-bots 2.5 (NumPy)", "16 x 16", "turns", generals_bots)


def trial(work: Work, seconds: float, clock: Callable[[], float]) -> float:
    units, started = 0, clock()
    while clock() - started < seconds:
        units += work()
    return units / (clock() - started)


def measure(bench: Bench, job: Job) -> None:
    try:
        # Peers print greetings.
        with redirect_stdout(sys.stderr):
            work = job.prepare()
    except ImportError as missing:
        print(f"{job.name} is skipped on {job.on}: {missing}", file=sys.stderr)
        return
    # Untimed, because a peer compiles on first use.
    work()
    clock = time.perf_counter if job.by_the_clock else time.process_time
    speed = statistics.median(trial(work, bench.trial_seconds, clock) for _ in range(bench.runs))
    measured = rate(speed, job.unit) + (" by the clock" if job.by_the_clock else "")
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    row(job.name, job.on, measured, rate(job.target, job.unit) if job.target else "", peak_mb)


def python(bench: Bench) -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    for job in jobs(bench):
        # Each job has a process, and so a peak of memory, of its own.
        process = multiprocessing.get_context("fork").Process(target=measure, args=(bench, job))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"failed: {job.name} on {job.on}")
