"""Guard until the bar is charged, then throw a fireball at the stronger neighbour.

cogcade play cabinet --variant frenzy --seat "exec:python3 examples/bots/cabinet_frenzy.py"

examples/prompts/cabinet-frenzy.txt tells a model the same strategy.
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

# The catch itself stores the sixth and last charge.
READY_CHARGE = 5
# A ball that is due later than this can wait for the next turn's order.
SOON_TICKS = 50
# A bar cannot move for the 12 ticks that it holds a ball, so the next must come later than that.
CLEAR_TICKS = 15


def can_catch_safely(view: Json) -> bool:
    """Whether a ball is coming soon, with no other close behind it."""
    arrivals = (ball["arrive_in_ticks_for_you"] for ball in view["balls"])
    due = sorted(ticks for ticks in arrivals if ticks is not None)
    if not due or due[0] > SOON_TICKS:
        return False
    return len(due) == 1 or due[1] - due[0] >= CLEAR_TICKS


def victim(view: Json) -> Json:
    """The neighbour with the most lives. The rival opposite has too long to react."""
    neighbours = view["neighbours"].values()
    standing: list[Json] = [rival for rival in view["rivals"] if not rival["out"]]
    return max(standing, key=lambda rival: (rival["alias"] in neighbours, rival["lives"]))


def decide(view: Json) -> Json:
    # With lead_ticks 1 the bar keeps level with the ball, which is the surest defence.
    guard = {"stance": "guard", "lead_ticks": 1}
    if view["you"].get("charge", 0) < READY_CHARGE:
        return guard | {"note": "Charging up"}
    if not can_catch_safely(view):
        return guard | {"note": "Charged, and waiting for a lone ball"}
    target = victim(view)["alias"]
    return guard | {"stance": "catch", "aim_at": target, "note": f"A fireball for {target}"}


def say(message: Json) -> None:
    print(json.dumps(message), flush=True)


say({"type": "hello", "many_episodes": True})
for line in sys.stdin:
    decision = json.loads(line)
    say({"type": "action", "id": decision["id"], "action": decide(decision["view"])})
