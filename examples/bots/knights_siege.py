"""Plays any seat of knights' `siege`, by the strategy of examples/prompts/knights-siege.txt.

cogcade eval knights --variant siege --team --policy "exec:python3 examples/bots/knights_siege.py"
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

# Knights stand in front of the wall and archers close to it, so that they can pass each other.
POST_X = {"knight": 1005, "archer": 975}


def next_assault(view: Json) -> list[Json]:
    """The packs that enter soonest, largest first."""
    packs = view["packs"]
    soonest = [pack for pack in packs if pack["enters_in_ticks"] == packs[0]["enters_in_ticks"]]
    return sorted(soonest, key=lambda pack: -pack["size"])


def is_busy(view: Json) -> bool:
    """Whether zombies are still coming down this hero's lane."""
    x, y = view["you"]["pos"]
    return any(it["pos"][0] > x + 60 and abs(it["pos"][1] - y) < 45 for it in view["zombies"])


def own_gap(view: Json, packs: list[Json]) -> int:
    """Every seat sees the same packs, so all four reach the same split without a word."""
    you = view["you"]
    # A mace hits a whole pack at once, so the two largest are the knights'.
    share = packs[:2] if you["role"] == "knight" else packs[2:] or packs
    gaps: list[int] = sorted(pack["gap_y"] for pack in share)
    # Of two heroes with one role, the one further north takes the gap further north.
    twins = [it for it in view["squad"] if it["role"] == you["role"]]
    is_north = all((you["pos"][1], you["id"]) < (it["pos"][1], it["id"]) for it in twins)
    return gaps[0] if is_north else gaps[-1]


def decide(view: Json) -> Json:
    you, packs = view["you"], next_assault(view)
    if not packs or (packs[0]["enters_in_ticks"] > 0 and is_busy(view)):
        target, note = you["pos"], "finishing this pack"
    else:
        gap = own_gap(view, packs)
        target, note = [POST_X[you["role"]], gap], f"taking the gap at {gap}"
    order = {"id": you["id"], "intent": "hold", "target": target, "face": [1234, target[1]]}
    return {"note": note, "cogs": [order]}


def say(message: Json) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


say({"type": "hello", "many_episodes": True})
for line in sys.stdin:
    decision = json.loads(line)
    say({"type": "action", "id": decision["id"], "action": decide(decision["view"])})
