"""Comparing policies on matched seeds, here or on a Ray cluster."""

import json
import pathlib
import warnings
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, Literal, TypeAlias

from cogcade import _native
from cogcade._arguments import Config, Json, Path, at_least_one, configure, to_json

Decide: TypeAlias = Callable[[Json], Mapping[str, Any] | str]
Policy: TypeAlias = str | Decide | tuple[str, Decide]
Findings: TypeAlias = Generator[str, None, None]

ROWS_FILE = "episodes.jsonl"
RAY_TASKS_PER_CPU = 4
# For a worker or node that dies. A policy's exception is never retried.
RAY_RETRIES = 8


@dataclass(frozen=True)
class Evaluation:
    """`summary` is what `cogcade eval --json` prints, and `rows` has a record for each episode."""

    verdict: Literal["better", "worse", "undecided"] | None
    """For the second policy against the first."""
    conclusion: str
    """A line for each comparison."""
    summary: Json = field(repr=False)
    rows: list[Json] = field(repr=False)


@dataclass(frozen=True)
class _Recipe:
    """All that another machine needs to play a seed."""

    game: str
    variant: str | None
    config: Config
    policies: Sequence[Policy]
    schedule: str
    field: Policy | None

    def plan(self) -> _native.Plan:
        game = configure(self.game, self.variant, self.config)
        opponent = _enter(game.default_baseline if self.field is None else self.field)
        return _native.Plan(game, [_enter(it) for it in self.policies], self.schedule, opponent)

    def has_functions(self) -> bool:
        return not all(isinstance(it, str | None) for it in (*self.policies, self.field))


def evaluate(
    game: str,
    policies: Sequence[Policy],
    *,
    variant: str | None = None,
    config: Config = None,
    field: Policy | None = None,
    schedule: Literal["field", "team", "league"] = "field",
    seeds: range = range(1, 51),
    until_decided: bool = False,
    out: Path | None = None,
    jobs: int | None = None,
    ray: bool = False,
) -> Evaluation:
    """Plays every policy on the same seeds and seats, as `cogcade eval` does.

    Args:
        policies: Each is what `--policy` takes, a function from a view to an order or a reply's
            text, or a pair of a name and such a function. A function's exception ends the run.
        field: The policy in the other seats; by default the game's default baseline.
        schedule: With "team" a policy holds all four seats; with "league" they meet each other.
        seeds: Consecutive seeds.
        until_decided: Stop as soon as there is a verdict.
        out: A folder for the rows, the report and the worst losses.
        jobs: Seeds to play at once. By default one with a function, 16 with a prompt, or else one
            a core; on Ray, four a CPU.
        ray: Play on the cluster that `ray.init()` has connected to.
    """
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        raise TypeError(f"policies is a list, not {policies!r}")
    if not isinstance(seeds, range) or seeds.step != 1 or not seeds:
        raise ValueError(f"seeds is a range such as range(1, 51), not {seeds!r}")
    if field is not None and schedule != "field":
        raise ValueError(f"the {schedule} schedule has no field")
    jobs = None if jobs is None else at_least_one("jobs", jobs)
    recipe = _Recipe(game, variant, config, policies, schedule, field)
    rows_file = None if out is None else pathlib.Path(out, ROWS_FILE)
    if rows_file and recipe.has_functions() and rows_file.exists() and rows_file.stat().st_size:
        raise ValueError(
            f"{out} holds a run, and a function may have changed since: give a new out"
        )

    plan, rows = recipe.plan(), []
    with closing(_native.Driver(plan, (seeds[0], seeds[-1]), until_decided, out)) as driver:
        seeds_left, record = driver.pending(), out is not None
        if ray:
            played = _play_on_ray(recipe, plan.identity, seeds_left, record, jobs)
        elif recipe.has_functions() and jobs in (None, 1):
            played = (plan.play_seed(seed, record) for seed in seeds_left)
        else:
            played = _play_on_threads(plan, seeds_left, record, jobs or plan.default_threads)
        with closing(played):
            for findings in played:
                rows += [finding["row"] for finding in json.loads(findings)]
                if driver.accept(findings):
                    break
        summary_json, conclusion, warning = driver.finish()
    if warning:
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    if rows_file:
        # The folder also has the seeds of earlier runs.
        rows = [json.loads(line) for line in rows_file.read_bytes().splitlines()]
    summary = json.loads(summary_json)
    return Evaluation(summary.get("verdict"), conclusion, summary, rows)


def _enter(policy: Policy) -> str | tuple[str, Callable[[str], str]]:
    match policy:
        case str():
            return policy
        case (str(name), decide) if callable(decide):
            return name, partial(_ask, decide)
        case _ if callable(policy):
            return getattr(policy, "__name__", type(policy).__name__), partial(_ask, policy)
    raise TypeError(f"a policy is text, a function or (name, function), not {policy!r}")


def _ask(decide: Decide, view: str) -> str:
    reply = decide(json.loads(view))
    if isinstance(reply, str):
        return reply
    if isinstance(reply, Mapping):
        return to_json(dict(reply))
    raise TypeError(f"a policy returns an order or text, not {reply!r}; see cogcade.order")


def _play_on_threads(plan: _native.Plan, seeds: list[int], record: bool, jobs: int) -> Findings:
    # Unlike an executor, this pool lets Ctrl-C leave without waiting for running seeds.
    with ThreadPool(min(jobs, len(seeds) or 1)) as pool:
        yield from pool.imap(partial(plan.play_seed, record=record), seeds)


def _play_seed(recipe: _Recipe, identity: str, seed: int, record: bool) -> str:
    plan = recipe.plan()
    # A worker reads its own copy of each policy's files, and its own model variables.
    plan.expect(identity)
    return plan.play_seed(seed, record)


def _play_on_ray(
    recipe: _Recipe, identity: str, seeds: list[int], record: bool, jobs: int | None
) -> Findings:
    import ray

    if not ray.is_initialized():
        raise RuntimeError("call ray.init() before evaluating on Ray")
    cpus = max(1, int(ray.cluster_resources().get("CPU", 0)))
    play = ray.remote(max_retries=RAY_RETRIES)(_play_seed)
    shared = ray.put(recipe), ray.put(identity)
    running: deque[Any] = deque()
    try:
        for seed in seeds:
            running.append(play.remote(*shared, seed, record))
            if len(running) >= (jobs or cpus * RAY_TASKS_PER_CPU):
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
    finally:
        for task in running:
            ray.cancel(task)
