"""What `gepa` needs in order to search among prompts."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch, ProposalFn
from gepa.core.result import GEPAResult
from gepa.core.state import GEPAState

from cogcade import _native
from cogcade._arguments import Json
from cogcade._improve.feedback import feedback
from cogcade._improve.trials import Trials, replies
from cogcade._improve.writing import ATTEMPTS, Writer, rewrite

PROMPT = "prompt"
"""The one component of a candidate."""
FIRST_RANKING_SEED = 1 << 40
FIRST_BATCH_SEED = 1 << 41
"""Both lie far from the seeds that people choose, and from those of the verdict."""
MOST_ROUNDS = 1000

Episode = tuple[Path, Json]
"""The folder of an evaluation, and a row of it."""
Reports = Mapping[str, Sequence[Mapping[str, Any]]]


class Search:
    """It is gepa's adapter, batch sampler, stopper and logger. An example is a seed."""

    propose_new_texts: ProposalFn | None = None

    def __init__(self, trials: Trials, writer: Writer, limit: int, batch: int, ranking: int):
        self._trials, self._writer, self._limit = trials, writer, limit
        self._batch, self._ranking = batch, ranking
        self._calls_per_episode = 0.0
        self._failure: Exception | None = None

    def run(self, start: str) -> str | None:
        """The best prompt, unless that is the starting one."""
        try:
            result = self._optimize(start)
        except _native.BudgetSpent:
            # Episodes were longer than forecast. Going in again only reads gepa's last state.
            self._limit, result = 0, None
            with suppress(_native.BudgetSpent):
                result = self._optimize(start)
        if self._failure:
            raise self._failure
        if result is None or not self._trials.calls("search/writer"):
            raise ValueError(
                "max_calls is too small for the search to try one rewrite; raise it, or lower"
                " ranking_seeds. What has been played is kept."
            )
        best = result.candidates[result.best_idx][PROMPT]
        return None if best == start else best

    def _optimize(self, start: str) -> GEPAResult[None, Any]:
        return optimize(
            seed_candidate={PROMPT: start},
            trainset=list(range(FIRST_BATCH_SEED, FIRST_BATCH_SEED + MOST_ROUNDS * self._batch)),
            valset=list(range(FIRST_RANKING_SEED, FIRST_RANKING_SEED + self._ranking)),
            adapter=self,
            batch_sampler=self,
            custom_candidate_proposer=self._propose,
            stop_callbacks=self._is_over,
            logger=self,
            skip_perfect_score=False,
            track_best_outputs=False,
            run_dir=str(self._trials.folder / "gepa"),
        )

    def _is_over(self, gepa_state: GEPAState[Any, Any]) -> bool:
        """True unless the calls that are left would pay for a whole round."""
        rounds, calls = gepa_state.i + 1, self._trials.calls("search")
        scores = gepa_state.program_full_scores_val_set
        print(
            f"Rewrites: {rounds}, of which {len(scores) - 1} were ranked. The best scores"
            f" {max(scores):.3f}, and the starting prompt {scores[0]:.3f}. Calls: {calls}.",
            file=sys.stderr,
        )
        round_calls = (2 * self._batch + self._ranking) * self._calls_per_episode + ATTEMPTS
        return bool(self._failure) or rounds >= MOST_ROUNDS or calls + round_calls > self._limit

    def next_minibatch_ids(self, loader: object, state: GEPAState[Any, Any]) -> list[int]:
        """Seeds are free, so each round gets new ones, and no prompt can fit them."""
        return list(range(state.i * self._batch, (state.i + 1) * self._batch))

    def evaluate(
        self, batch: list[int], candidate: dict[str, str], capture_traces: bool = False
    ) -> EvaluationBatch[Episode, None]:
        seeds = range(min(batch), max(batch) + 1)
        folder, rows = self._trials.play(candidate[PROMPT], seeds, self._limit)
        self._calls_per_episode = max(self._calls_per_episode, replies(rows) / len(rows))
        by_seed = {row["seed"]: row for row in rows}
        rows = [by_seed[seed] for seed in batch]
        episodes = [(folder, row) for row in rows] if capture_traces else None
        return EvaluationBatch([None] * len(rows), [_earned(row) for row in rows], episodes)

    def make_reflective_dataset(
        self,
        candidate: dict[str, str],
        eval_batch: EvaluationBatch[Episode, None],
        components_to_update: list[str],
    ) -> Reports:
        return {
            PROMPT: [{"folder": str(it), "row": row} for it, row in eval_batch.trajectories or []]
        }

    def _propose(
        self,
        candidate: dict[str, str],
        reflective_dataset: Reports,
        components_to_update: list[str],
    ) -> dict[str, str]:
        prompt, episodes = candidate[PROMPT], reflective_dataset[PROMPT]
        # gepa would log a failure here and go on paying for episodes, so it is kept and raised.
        try:
            found = [
                feedback(Path(it["folder"]), it["row"], self._trials.is_team) for it in episodes
            ]
            rewritten = rewrite(self._ask, found[0].rules, prompt, [it.report for it in found])
        except Exception as error:
            self._failure, rewritten = error, None
        return {PROMPT: rewritten or prompt}

    def _ask(self, request: str) -> str:
        if self._trials.calls("search") >= self._limit:
            return ""
        self._trials.charge("search/writer", 1)
        return self._writer(request)

    def log(self, message: str) -> None:
        with (self._trials.folder / "gepa.log").open("a", encoding="utf-8") as log:
            print(message, file=log)


def _earned(row: Json) -> float:
    """A baseline plays the turns that fall back, so a prompt could gain by breaking its replies."""
    score: float = row["score"]
    seats = [seat for seat in row["seats"] if seat["policy"] == row["policy"]]
    fallbacks = sum(sum(seat["fallbacks"].values()) for seat in seats)
    asked: int = sum(seat["asked"] for seat in seats)
    return score - abs(score) * fallbacks / max(asked, 1)
