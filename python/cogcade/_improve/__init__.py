"""Improving a prompt: `gepa` searches, and an evaluation on other seeds has the last word."""

import json
import pathlib
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from typing import Literal

from cogcade import _native
from cogcade._arguments import Config, Path, at_least_one, configure
from cogcade._evaluation import Evaluation
from cogcade._improve.trials import Table, Trials
from cogcade._improve.writing import PROMPT_LENGTH, Writer

SEARCH_SHARE = 0.6
"""Of the calls. The rest are kept for the verdict."""


@dataclass(frozen=True)
class Improvement:
    """What `improve` found."""

    verdict: Literal["better", "worse", "equal", "undecided"] | None
    """For the candidate against the starting prompt. None if the search found no candidate."""
    conclusion: str
    prompt: str = field(repr=False)
    """The one to use: the candidate if it was shown to be better, and else the starting prompt."""
    candidate: str | None = field(repr=False)
    """The best that the search found, whatever the verdict."""
    calls: int
    """The model calls of all runs in this folder, cached replies included."""
    evaluation: Evaluation | None = field(repr=False)


def improve(
    game: str,
    prompt: str,
    *,
    out: Path,
    max_calls: int,
    variant: str | None = None,
    config: Config = None,
    field: str | list[str] | None = None,
    schedule: Literal["field", "team"] = "field",
    model: str | None = None,
    writer: str | Writer | None = None,
    batch_seeds: int = 6,
    ranking_seeds: int = 24,
    effort: str | None = None,
    rate: int | None = None,
    jobs: int | None = None,
) -> Improvement:
    """Rewrites a prompt from reviews of its play, and says whether the result is better.

    It needs the `improve` extra. The arguments that are not listed are those of `evaluate`.

    Args:
        prompt: The text to start from, of at most 4,000 characters.
        out: A folder for the run. The same call resumes it, and a larger `max_calls` extends it.
        max_calls: The most model calls for the search, the writer and the verdict together.
        model: The model that plays; by default the one that `prompt:FILE` would get.
        writer: The name of the model that rewrites the prompt, or a function from a request to
            its answer. By default it is `model`.
        batch_seeds: The episodes that each rewrite learns from, and must then do better on.
        ranking_seeds: The episodes on which the rewrites that pass are ranked.
    """
    if find_spec("gepa") is None:
        raise ImportError("improve needs gepa: pip install 'cogcade[improve]'")
    from cogcade._improve.search import Search

    start = _checked(prompt)
    if schedule not in ("field", "team"):
        raise ValueError(f"schedule is field or team, not {schedule!r}")
    max_calls = at_least_one("max_calls", max_calls)
    sizes = at_least_one("batch_seeds", batch_seeds), at_least_one("ranking_seeds", ranking_seeds)
    configured = configure(game, variant, config)
    if not callable(writer):
        writer = partial(_native.ask_model, configured, writer or model)
    table = Table(game, variant, dict(config or {}), field, schedule, model, effort)
    trials = Trials.open(pathlib.Path(out), table, [start, *sizes], rate=rate, jobs=jobs)

    search_calls = min(int(max_calls * SEARCH_SHARE), max_calls - trials.calls("verdicts"))
    candidate = Search(trials, writer, search_calls, *sizes).run(start)
    evaluation = None if candidate is None else trials.compare(start, candidate, max_calls)
    if evaluation:
        verdict, conclusion = evaluation.verdict, evaluation.conclusion
    elif candidate is None:
        verdict, conclusion = None, "The search found nothing better than the starting prompt."
    else:
        verdict, conclusion = "undecided", "No calls were left to compare the two prompts."
    best = candidate if candidate and verdict == "better" else start
    outcome = {"verdict": verdict, "conclusion": conclusion, "candidate": candidate}
    trials.write("outcome.json", json.dumps(outcome, indent=2))
    trials.write("prompt.txt", best)
    return Improvement(verdict, conclusion, best, candidate, trials.calls(), evaluation)


def _checked(prompt: str) -> str:
    if not isinstance(prompt, str):
        raise TypeError(f"prompt is the text itself, not {prompt!r}")
    text = prompt.removeprefix("\ufeff").replace("\r\n", "\n").strip()
    if not 0 < len(text) <= PROMPT_LENGTH:
        raise ValueError(f"a prompt has 1 to {PROMPT_LENGTH} characters, not {len(text)}")
    return text
