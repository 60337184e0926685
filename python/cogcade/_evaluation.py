"""Comparing policies on matched seeds, here or on a Ray cluster."""

import json
import pathlib
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeAlias

from cogcade import _native, _ray
from cogcade._arguments import Config, Json, Path, at_least_one, configure
from cogcade._policies import Policy, enter

Price: TypeAlias = tuple[float, float]

ROWS_FILE = "episodes.jsonl"


@dataclass(frozen=True)
class Evaluation:
    """`summary` is what `cogcade eval --json` prints, and `rows` has a record for each episode."""

    verdict: Literal["better", "worse", "equal", "undecided"] | None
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
    field: Policy | list[Policy] | None
    cache: Path | bool
    rate: int | None
    max_calls: int | None
    effort: str | None
    prices: list[str]
    max_cost: float | None
    strict: bool
    briefing: Path | None

    def experiment(self) -> _native.Experiment:
        game = configure(self.game, self.variant, self.config)
        policies = [enter(it) for it in self.policies]
        given = game.default_baseline if self.field is None else self.field
        opponents = [enter(it) for it in (given if isinstance(given, list) else [given])]
        return _native.Experiment(game, policies, self.schedule, opponents, self)


def evaluate(
    game: str,
    policies: Sequence[Policy],
    *,
    variant: str | None = None,
    config: Config = None,
    field: Policy | list[Policy] | None = None,
    schedule: Literal["field", "team", "league"] = "field",
    seeds: range | None = None,
    until_decided: bool = False,
    one_seat: bool = False,
    equal_within: float | None = None,
    strict: bool = False,
    briefing: Path | None = None,
    out: Path | None = None,
    jobs: int | None = None,
    ray: bool = False,
    cache: Path | bool = True,
    rate: int | None = None,
    max_calls: int | None = None,
    price: Price | Mapping[str, Price] | None = None,
    max_cost: float | None = None,
    effort: str | None = None,
) -> Evaluation:
    """Plays every policy on the same seeds and seats, as `cogcade eval` does.

    Args:
        policies: Each is what `--policy` takes, a function from a view to an order or a reply's
            text, a `Batched` policy, or a pair of a name and either. An exception ends the run.
        field: The policy in the other seats; by default the game's default baseline. From a list,
            each seat of each episode draws one.
        schedule: With "team" a policy holds all four seats; with "league" they meet each other.
        seeds: Consecutive seeds; by default 1 to 50, or 1 to 200 from one seat each.
        until_decided: Stop as soon as there is a verdict. It implies `one_seat`.
        one_seat: Play each seed from one seat, drawn at random, rather than from all four.
        equal_within: Call policies equal once their difference is surely less than this.
        strict: End an episode unscored at the first reply that is not strictly valid.
        briefing: A file of rules text, to give to prompts and programs in place of the game's.
        out: A folder for the episodes and the report.
        jobs: Episodes to play at once. By default one with a function, 16 with a prompt, 256 with
            a `Batched` policy, or else one a core; on Ray, four seeds a CPU.
        ray: Play on the cluster that `ray.init()` has connected to.
        cache: The folder of cached model replies; True for the command's, and False for none.
        rate: The most model calls to start in a minute.
        max_calls: Raise `RuntimeError` rather than make more model calls than this.
        price: Dollars for a million tokens in and out, or such a pair for each model's name.
        max_cost: Raise `RuntimeError` rather than spend more dollars than this. It needs `price`.
        effort: How much models may think, as `--effort` takes it.
    """
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        raise TypeError(f"policies is a list, not {policies!r}")
    if seeds is not None and (not isinstance(seeds, range) or seeds.step != 1 or not seeds):
        raise ValueError(f"seeds is a range such as range(1, 51), not {seeds!r}")
    if field is not None and schedule != "field":
        raise ValueError(f"the {schedule} schedule has no field")
    jobs = None if jobs is None else at_least_one("jobs", jobs)
    rate = None if rate is None else at_least_one("rate", rate)
    if max_calls is not None and max_calls < 0:
        raise ValueError(f"max_calls must be at least 0, not {max_calls}")
    if ray and (rate, max_calls, max_cost) != (None, None, None):
        raise ValueError(
            "Ray's workers cannot share rate, max_calls or max_cost; limit jobs and seeds"
        )
    recipe = _Recipe(
        game,
        variant,
        config,
        policies,
        schedule,
        field,
        cache,
        rate,
        max_calls,
        effort,
        _prices(price),
        max_cost,
        strict,
        briefing,
    )

    experiment, calls_on_ray = recipe.experiment(), 0
    plan = (None if seeds is None else (seeds[0], seeds[-1]), until_decided, one_seat, equal_within)
    with closing(_native.Evaluation(experiment, plan, out, jobs)) as run:
        if announcement := run.announcement():
            print(announcement, file=sys.stderr)
        try:
            if ray:
                played = _ray.play_seeds(
                    recipe.experiment, experiment.identity, run, out is not None, jobs
                )
                with closing(played):
                    for results, calls in played:
                        calls_on_ray += calls
                        if run.accept(results):
                            break
            else:
                run.run()
        except BaseException as error:
            if calls := experiment.calls + calls_on_ray:
                error.add_note(f"Model calls made: {calls}.")
            if out is not None and (finished := run.counted()):
                run.finish(calls_on_ray)
                error.add_note(f"Seeds kept in {out}: {finished}.")
            raise
        # A folder also has the seeds of earlier runs.
        return _evaluation(run.finish(calls_on_ray), run.rows if out is None else out)


def read_evaluation(folder: Path, *, equal_within: float | None = None) -> Evaluation:
    """Sums up a folder that `evaluate` or the command wrote. It needs none of the policies."""
    return _evaluation(_native.read_evaluation(folder, equal_within), folder)


def save_episode(folder: Path, seed: int, episode: int, path: Path, *, force: bool = False) -> None:
    """Writes the episode of a folder's row as a replay, with its transcript. It asks no policy."""
    _native.save_episode(folder, seed, episode, path, force)


def _prices(price: Price | Mapping[str, Price] | None) -> list[str]:
    match price:
        case None:
            return []
        case (read, written):
            return [f"{read},{written}"]
        case Mapping():
            return [f"{model}={it}" for model, pair in price.items() for it in _prices(pair)]
    raise TypeError(f"a price is a pair, for a million tokens in and out, not {price!r}")


def _evaluation(outcome: tuple[str, str, str | None], rows: Path | Callable[[], str]) -> Evaluation:
    summary_json, conclusion, warning = outcome
    if warning:
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    summary = json.loads(summary_json)
    if callable(rows):
        records = json.loads(rows())
    else:
        with pathlib.Path(rows, ROWS_FILE).open("rb") as lines:
            records = [json.loads(line) for line in islice(lines, summary["episodes"])]
    return Evaluation(summary.get("verdict"), conclusion, summary, records)
