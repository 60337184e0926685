"""What can play a seat: in an evaluation, or as an environment's opponent."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from cogcade._arguments import (
    LAYOUT,
    SEATS,
    Actions,
    Control,
    Features,
    Flags,
    Json,
    Steering,
    as_actions,
    check_seat,
    steering,
    to_json,
)


@dataclass(frozen=True)
class Batched:
    """A policy that chooses for many seats in one call, as a neural network does.

    Args:
        act: Takes features as `[row, feature]`, and returns integers as `[row, head]`. The rows
            are of different seats and episodes, and their number changes from call to call.
        control: As in the environment that it was trained in; so too `frame_skip` and `layout`.
        masks: Call `act` with the action masks as well, as `[row, choice]`.
        name: Its name in results and replays; by default the function's.
    """

    act: Callable[..., ArrayLike]
    _: KW_ONLY
    control: Control = "orders"
    frame_skip: int = 1
    layout: int = LAYOUT
    masks: bool = False
    name: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.act):
            raise TypeError(f"act is a function from features to actions, not {self.act!r}")
        steering(self.control, self.frame_skip, self.layout)


Decide: TypeAlias = Callable[[Json], Mapping[str, Any] | str]
Policy: TypeAlias = str | Decide | Batched | tuple[str, Decide | Batched]
Pool: TypeAlias = Policy | list[Policy]
Opponents: TypeAlias = Pool | Mapping[int, Pool] | None
Entered: TypeAlias = (
    str
    | tuple[str, Callable[[Json], str]]
    | tuple[str, Callable[[Features, Flags | None, int], Actions], bool, Steering]
)


def enter(policy: Policy, name: str | None = None) -> Entered:
    """A policy in the form that the native module takes."""
    match policy:
        case str():
            return policy
        case (str(given), named) if callable(named) or isinstance(named, Batched):
            return enter(named, given)
        case Batched():
            steers = steering(policy.control, policy.frame_skip, policy.layout)
            name = name or policy.name or _name_of(policy.act)
            return name, partial(_act, policy, name), bool(policy.masks), steers
        case _ if callable(policy):
            return name or _name_of(policy), partial(_ask, policy)
    raise TypeError(f"a policy is text, a function, a Batched or (name, function), not {policy!r}")


def by_seat(opponents: Opponents, own_seat: int = 0) -> dict[int, Pool]:
    """The pool of each opponent's seat. One pool fills every seat but `own_seat`."""
    if isinstance(opponents, Mapping):
        return {check_seat(seat): pool for seat, pool in opponents.items()}
    return {} if opponents is None else {seat: opponents for seat in SEATS if seat != own_seat}


def enter_pools(opponents: Opponents) -> tuple[list[Entered], list[list[int] | None]]:
    """Each policy once, and each seat's pool as places among them."""
    pools = {
        seat: pool if isinstance(pool, list) else [pool]
        for seat, pool in by_seat(opponents).items()
    }
    policies = {id(policy): policy for pool in pools.values() for policy in pool}
    places = {key: place for place, key in enumerate(policies)}
    return (
        [enter(policy) for policy in policies.values()],
        [[places[id(it)] for it in pools[seat]] if seat in pools else None for seat in SEATS],
    )


def _name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _ask(decide: Decide, view: Json) -> str:
    reply = decide(view)
    if isinstance(reply, str):
        return reply
    if isinstance(reply, Mapping):
        return to_json(dict(reply))
    raise TypeError(f"a policy returns an order or text, not {reply!r}; see cogcade.order")


def _act(
    policy: Batched, name: str, features: Features, masks: Flags | None, heads: int
) -> Actions:
    try:
        actions = policy.act(features) if masks is None else policy.act(features, masks)
        return as_actions(actions, (len(features), heads))
    except Exception as error:
        hint = " One that was trained with cogcade 0.1.0 needs layout=1." * (policy.layout > 1)
        error.add_note(
            f"The policy {name} was given features of shape {features.shape}, in layout "
            f'{policy.layout} with control="{policy.control}".{hint}'
        )
        raise
