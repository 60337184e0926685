"""Which of a seat's orders cost it most."""

import json

from cogcade import _native
from cogcade._arguments import Json, Path, at_least_one, check_seat


def review(path: Path, seat: int, *, expert: str | None = None, effort: int | None = None) -> Json:
    """Plays out each turn of a replay, and gives what `cogcade replay review --json` prints.

    Args:
        expert: The baseline to compare the seat's orders with; by default the champion.
        effort: How many decisions it may make in all. Four times as many halve the errors.
    """
    effort = None if effort is None else at_least_one("effort", effort)
    found: Json = json.loads(_native.review(path, check_seat(seat), expert, effort))
    return found
