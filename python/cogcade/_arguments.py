"""The arguments that the environments share, and their checks."""

import json
import operator
import secrets
from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium.spaces import Box, MultiDiscrete
from numpy.typing import ArrayLike, NDArray

from cogcade import _native

Json: TypeAlias = dict[str, Any]
Path: TypeAlias = str | PathLike[str]
Config: TypeAlias = Mapping[str, Any] | None
Control: TypeAlias = Literal["orders", "raw"]
Opponents: TypeAlias = str | Mapping[int, str] | None
Features: TypeAlias = NDArray[np.float32]
Actions: TypeAlias = NDArray[np.int64]

SEATS = range(_native.SEATS)
SEED_LIMIT = 2**63
DRAWN_SEED_LIMIT = 2**31


def to_json(value: object) -> str:
    """JSON in which NumPy's numbers and arrays are plain ones."""

    def plain(item: object) -> object:
        if isinstance(item, np.generic | np.ndarray):
            return item.tolist()
        raise TypeError(f"a {type(item).__name__} is not JSON")

    return json.dumps(value, default=plain, allow_nan=False)


def configure(game: str, variant: str | None, config: Config) -> _native.Game:
    if config is not None and not isinstance(config, Mapping):
        raise TypeError(f"config is a dict of config keys, not {config!r}")
    return _native.Game(game, variant, to_json(dict(config or {})))


def check_seat(seat: int) -> int:
    if seat not in SEATS:
        raise ValueError(f"there is no seat {seat!r}: seats are 0 to {SEATS[-1]}")
    return seat


def baselines(opponents: Opponents, own_seat: int = 0) -> list[str | None]:
    """Each seat's baseline. One name fills every seat but `own_seat`."""
    if isinstance(opponents, str):
        return [None if seat == own_seat else opponents for seat in SEATS]
    if opponents is not None and not isinstance(opponents, Mapping):
        raise TypeError(f"opponents is a baseline's name or {{seat: name}}, not {opponents!r}")
    by_seat = {check_seat(seat): name for seat, name in (opponents or {}).items()}
    return [by_seat.get(seat) for seat in SEATS]


def line_up(game: _native.Game, opponents: Opponents, control: Control) -> _native.Lineup:
    if control not in ("orders", "raw"):
        raise ValueError(f'control is "orders" or "raw", not {control!r}')
    return _native.Lineup(game, baselines(opponents), control)


def observation_space(lineup: _native.Lineup) -> "Box[np.float32]":
    return Box(-1.0, 1.0, (lineup.feature_count,), np.float32)


def action_space(lineup: _native.Lineup) -> MultiDiscrete:
    return MultiDiscrete(lineup.choices)


def as_actions(actions: ArrayLike, shape: tuple[int, ...] | None = None) -> Actions:
    """Whole numbers in the given shape, which is by default that of one action."""
    array = np.asarray(actions)
    if array.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {array.dtype}")
    if shape is None and array.ndim != 1:
        raise ValueError(f"an action is one choice for each head, not of shape {array.shape}")
    if shape is not None and array.shape != shape:
        raise ValueError(f"actions must have the shape {shape}, not {array.shape}")
    return np.ascontiguousarray(array, np.int64)


def first_seed(config: Config) -> int | None:
    return (config or {}).get("seed")


def choose_seed(asked: int | None, following: int | None) -> int:
    """The seed that was asked for, else the one that is due next, else a drawn one."""
    if asked is None:
        return secrets.randbelow(DRAWN_SEED_LIMIT) if following is None else following
    if not -SEED_LIMIT <= operator.index(asked) < SEED_LIMIT:
        raise ValueError(f"a seed is a signed 64-bit integer, not {asked}")
    return int(asked)


def at_least_one(name: str, count: int) -> int:
    if operator.index(count) < 1:
        raise ValueError(f"{name} must be at least 1, not {count}")
    return int(count)
