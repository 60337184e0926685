"""Give random legal orders in THE CABINET: the lowest rung of its ladder."""

import json
import random
import sys

print(json.dumps({"type": "hello", "many_episodes": True}), flush=True)
for line in sys.stdin:
    decision = json.loads(line)
    view = decision["view"]
    # Seeded by the view, so that an episode can be played again.
    draw = random.Random(json.dumps(view))
    stances = ["guard", "aim", "camp", "chase"] + ["catch"] * view["rules"]["catch_enabled"]
    live = [ball["id"] for ball in view["balls"] if ball["state"] == "live"]
    order = {
        "stance": draw.choice(stances),
        "target_ball": draw.choice(["any", *live]),
        "aim_at": draw.choice([rival["alias"] for rival in view["rivals"] if not rival["out"]]),
        "post": draw.randint(-43, 43),
        "lead_ticks": draw.randint(0, 48),
        "aggression": draw.random(),
    }
    print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
