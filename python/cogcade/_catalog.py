"""What the games are, and how their views and orders become numbers."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from cogcade import _native
from cogcade._arguments import LAYOUT, Config, Features, Json, as_actions, configure, to_json

View: TypeAlias = Mapping[str, Any] | str


@dataclass(frozen=True)
class GameInfo:
    """The first variant and the first baseline are the defaults."""

    name: str
    description: str
    variants: list[str]
    baselines: list[str]
    cooperative: bool


@dataclass(frozen=True)
class Feature:
    """A run of an observation: `observation[feature.span]`."""

    span: slice
    meaning: str


@dataclass(frozen=True)
class Head:
    """One entry of an action, from 0 to `choices - 1`."""

    choices: int
    meaning: str


@dataclass(frozen=True)
class Spaces:
    """The layout of observations and actions, by name and in order. It prints as tables."""

    features: dict[str, Feature]
    heads: dict[str, Head]
    raw_heads: dict[str, Head]

    def __str__(self) -> str:
        lines = ["| Feature | Slice | Meaning |", "|---|---|---|"]
        for name, it in self.features.items():
            lines.append(f"| `{name}` | {it.span.start}:{it.span.stop} | {it.meaning} |")
        for title, heads in (("Order head", self.heads), ("Raw head", self.raw_heads)):
            if heads:
                lines += ["", f"| {title} | Choices | Meaning |", "|---|---|---|"]
                lines += [
                    f"| `{name}` | {it.choices} | {it.meaning} |" for name, it in heads.items()
                ]
        return "\n".join(lines)


def games() -> dict[str, GameInfo]:
    """Every game, by name."""
    return {game["name"]: GameInfo(**game) for game in json.loads(_native.catalog())}


def spaces(
    game: str, *, variant: str | None = None, config: Config = None, layout: int = LAYOUT
) -> Spaces:
    """What each feature and each head of a game means."""
    listed = json.loads(configure(game, variant, config).spaces(layout))
    runs, start = {}, 0
    for run in listed["features"]:
        runs[run["name"]] = Feature(slice(start, start + run["len"]), run["meaning"])
        start += run["len"]
    heads, raw_heads = (
        {head["name"]: Head(head["choices"], head["meaning"]) for head in listed[key]}
        for key in ("heads", "raw_heads")
    )
    return Spaces(runs, heads, raw_heads)


def features(game: str, view: View, *, layout: int = LAYOUT) -> Features:
    """The observation that an environment gives for this view, which may be JSON text."""
    return _native.view_features(game, _as_text(view), layout)


def order(
    game: str,
    action: ArrayLike,
    view: View | None = None,
    *,
    variant: str | None = None,
    config: Config = None,
    layout: int = LAYOUT,
) -> Json:
    """The order that an environment plays for this action.

    Generals needs the seat's `view`, since its actions are in the seat's own frame.
    """
    choices, text = as_actions(action).tolist(), None if view is None else _as_text(view)
    given: Json = json.loads(configure(game, variant, config).order(choices, layout, text))
    return given


def _as_text(view: View) -> str:
    return view if isinstance(view, str) else to_json(view)
