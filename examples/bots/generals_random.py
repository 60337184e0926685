"""Gives generals random plans: the lowest rung of the ladder in the game's manual."""

import json
import random
import sys

print(json.dumps({"type": "hello", "many_episodes": True}), flush=True)
for line in sys.stdin:
    decision = json.loads(line)
    view = decision["view"]
    # Seeded by the view, so that an episode can be repeated.
    chance = random.Random(json.dumps(view))
    order = {
        "intent": chance.choice(["expand", "gather", "attack", "defend", "scout", "raid"]),
        "target": [chance.randrange(view["board"][side]) for side in "wh"],
        "reserve": chance.choice([0, 10, 20, 40]),
        "cities": chance.choice(["never", "cheap", "always"]),
        "scouts": chance.randrange(4),
    }
    print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
