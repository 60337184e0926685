"""The arguments that the environments share, and their checks."""

import json
import operator
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogcade import _native

Json: TypeAlias = dict[str, Any]
Path: TypeAlias = str | PathLike[str]
Config: TypeAlias = Mapping[str, Any] | None
Control: TypeAlias = Literal["orders", "raw"]
Features: TypeAlias = NDArray[np.float32]
Actions: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Seeds: TypeAlias = int | Sequence[int | None] | NDArray[np.integer[Any]] | None

SEATS = range(_native.SEATS)
LAYOUT = _native.LAYOUT
SEED_LIMIT = 2**63
MOST_FRAME_SKIP = 1 << 20


class Steering(NamedTuple):
    control: str
    frame_skip: int
    layout: int


def steering(control: Control, frame_skip: int, layout: int) -> Steering:
    if control not in ("orders", "raw"):
        raise ValueError(f'control is "orders" or "raw", not {control!r}')
    if at_least_one("frame_skip", frame_skip, MOST_FRAME_SKIP) > 1 and control != "raw":
        raise ValueError('frame_skip needs control="raw"; an order already lasts a whole turn')
    return Steering(control, int(frame_skip), operator.index(layout))


def to_json(value: object) -> str:
    """JSON in which NumPy's numbers and arrays are plain ones."""
    return _ENCODER.encode(value)


def _plain(item: object) -> object:
    if isinstance(item, np.generic | np.ndarray):
        return item.tolist()
    raise TypeError(f"a {type(item).__name__} is not JSON")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def configure(game: str, variant: str | None, config: Config) -> _native.Game:
    if config is not None and not isinstance(config, Mapping):
        raise TypeError(f"config is a dict of config keys, not {config!r}")
    return _native.Game(game, variant, to_json(dict(config or {})))


def check_seat(seat: int) -> int:
    if seat not in SEATS:
        raise ValueError(f"there is no seat {seat!r}: seats are 0 to {SEATS[-1]}")
    return seat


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


def check_seed(seed: int | np.integer[Any] | None) -> int | None:
    if seed is not None and not -SEED_LIMIT <= operator.index(seed) < SEED_LIMIT:
        raise ValueError(f"a seed is a signed 64-bit integer, not {seed}")
    return None if seed is None else int(seed)


def each_seed(seeds: Seeds, count: int) -> list[int | None]:
    """A seed for each environment. One seed counts up from there, as in Gymnasium."""
    if seeds is None:
        return [None] * count
    if not isinstance(seeds, Sequence | np.ndarray):
        return [check_seed(operator.index(seeds) + index) for index in range(count)]
    if len(seeds) != count:
        raise ValueError(f"give a seed for each of the {count} environments, not {len(seeds)}")
    return [check_seed(seed) for seed in seeds]


def as_mask(mask: ArrayLike | None, count: int) -> list[bool]:
    """Which environments are chosen: by default, all."""
    array = np.ones(count, np.bool_) if mask is None else np.asarray(mask)
    if array.dtype != np.bool_ or array.shape != (count,):
        given = f"{array.dtype} of shape {array.shape}"
        raise ValueError(f"a mask is a bool for each of the {count} environments, not {given}")
    chosen: list[bool] = array.tolist()
    return chosen


def at_least_one(name: str, count: int, most: int | None = None) -> int:
    if operator.index(count) < 1:
        raise ValueError(f"{name} must be at least 1, not {count}")
    if most is not None and count > most:
        raise ValueError(f"{name} must be at most {most}, not {count}")
    return int(count)
