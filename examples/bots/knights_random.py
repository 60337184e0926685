"""Gives random orders in knights: the bottom rung of the ladder in its manual."""

import json
import random
import sys

INTENTS = ["intercept", "hold", "screen", "focus", "fall_back", "regroup"]

print(json.dumps({"type": "hello", "many_episodes": True}), flush=True)
for line in sys.stdin:
    decision = json.loads(line)
    # Seeded by the view, so that an evaluation gives the same figures every time.
    dice = random.Random(json.dumps(decision["view"]))
    order = {"intent": dice.choice(INTENTS), "target": [dice.randrange(1235), dice.randrange(659)]}
    print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
