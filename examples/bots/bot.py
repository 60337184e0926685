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


def say(message: Json) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


# This bot remembers nothing, so one process can play every episode. A bot with a memory clears it
# whenever decision["episode"] changes.
say({"type": "hello", "many_episodes": True})
rules = ""
for line in sys.stdin:
    decision = json.loads(line)
    rules = decision.get("system", rules)
    decide = {"cabinet": cabinet, "generals": generals, "knights": knights}.get(decision["game"])
    # Every game's rules end with an example of an order.
    order = decide(decision["view"]) if decide else rules.strip().splitlines()[-1]
    say({"type": "action", "id": decision["id"], "action": order})
