"""Playing an evaluation's seeds on a Ray cluster."""

from collections import deque
from collections.abc import Callable, Generator
from typing import Any, TypeAlias

from cogcade import _native

MakeExperiment: TypeAlias = Callable[[], _native.Experiment]

TASKS_PER_CPU = 4
# For a worker or node that dies. A policy's exception is never retried.
RETRIES = 8


def _play_seed(
    make: MakeExperiment, identity: str, seed: int, record: bool, one_seat: bool
) -> tuple[str, int]:
    experiment = make()
    # A worker reads its own copy of each policy's files, and its own model variables.
    experiment.expect(identity)
    return experiment.play_seed(seed, record, one_seat), experiment.calls


def play_seeds(
    make: MakeExperiment, identity: str, run: _native.Evaluation, record: bool, jobs: int | None
) -> Generator[tuple[str, int], None, None]:
    """The results of each pending seed in order, and how many model calls they took."""
    import ray

    if not ray.is_initialized():
        raise RuntimeError("call ray.init() before evaluating on Ray")
    cpus = max(1, int(ray.cluster_resources().get("CPU", 0)))
    play = ray.remote(max_retries=RETRIES)(_play_seed)
    shared = ray.put(make), ray.put(identity)
    running: deque[Any] = deque()
    try:
        for seed in run.pending():
            running.append(play.remote(*shared, seed, record, run.is_one_seat()))
            if len(running) >= (jobs or cpus * TASKS_PER_CPU):
                yield ray.get(running.popleft())
        while running:
            yield ray.get(running.popleft())
    finally:
        for task in running:
            ray.cancel(task)
