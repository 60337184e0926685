"""An episode in words, for the model that rewrites the prompt."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cogcade import _native
from cogcade._arguments import Json, to_json
from cogcade._evaluation import save_episode
from cogcade._review import review

REVIEW_EFFORT = 3000
MOST_COMPLAINTS = 4


@dataclass(frozen=True)
class Feedback:
    rules: str
    report: str


def feedback(folder: Path, row: Json, is_team: bool) -> Feedback:
    """For a row of an evaluation's folder. Of a team, each seed has another seat reviewed."""
    seat = row["seed"] % _native.SEATS if is_team else row["rotation"]
    with TemporaryDirectory() as scratch:
        replay = Path(scratch, "episode.replay")
        save_episode(folder, row["seed"], row["episode"], replay)
        with replay.with_suffix(".transcript.jsonl").open("rb") as lines:
            exchanges = [it for it in map(json.loads, lines) if it["seat"] == seat]
        found = review(replay, seat, effort=REVIEW_EFFORT)
    outcome = "won" if row["seats"][seat]["win"] else "did not win"
    report = [f"As {found['alias']}, the player scored {row['score']:.3f} and {outcome}."]
    report += _mistakes(found) + _complaints(exchanges)
    return Feedback(exchanges[0]["messages"]["system"], "\n".join(report))


def _mistakes(found: Json) -> list[str]:
    lines = []
    for it in found["worst"]:
        wave = f" of wave {it['wave']}" if it["wave"] else ""
        doubt = "" if it["clear"] else ", though that may be chance"
        lines.append(
            f"On turn {it['turn']}{wave} its order lost {it['drop']:.3f}{doubt}."
            f" It gave {to_json(it['givenOrder'])}."
            f" A strong player would give {to_json(it['betterOrder'])}."
        )
    if not lines:
        return ["No order was found to be worse than a strong player's."]
    return [*lines, f"Its view on the first of these turns: {to_json(found['worst'][0]['view'])}"]


def _complaints(exchanges: list[Json]) -> list[str]:
    counts = Counter(f"A reply was repaired: {it}" for each in exchanges for it in each["repairs"])
    failures = (each["failure"] for each in exchanges if each["failure"])
    counts.update(f"A reply could not be used: {detail}" for _, detail in failures)
    return [f"{it} (times: {count})" for it, count in counts.most_common(MOST_COMPLAINTS)]
