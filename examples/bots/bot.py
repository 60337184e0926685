"""A small bot for any game: cogcade play GAME --seat "exec:python3 examples/bots/bot.py"."""

import json
import sys
from typing import Any

Json = dict[str, Any]


def cabinet(view: Json) -> Json:
    standing = [rival for rival in view["rivals"] if not rival["out"]]
    weakest = min(standing, key=lambda rival: rival["lives"])
    return {"stance": "aim", "aim_at": weakest["alias"], "lead_ticks": 4}


def generals(view: Json) -> Json:
    intent = "raid" if view["known_generals"] else "expand"
    return {"intent": intent, "cities": "cheap", "scouts": 1, "reserve": 0}


def knights(view: Json) -> Json:
    leader = view["zombies"][0]["pos"] if view["zombies"] else [600, 329]
    return {"intent": "intercept" if view["you"]["role"] == "knight" else "focus", "target": leader}


for line in sys.stdin:
    decision = json.loads(line)
    decide = {"cabinet": cabinet, "generals": generals, "knights": knights}.get(decision["game"])
    # Every game's rules end with an example of an order.
    order = decide(decision["view"]) if decide else decision["system"].strip().splitlines()[-1]
    print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
