"""Plays a policy that train.py trained on orders, as the seat "exec:python seat.py GAME FILE"."""

import json
import sys

from stable_baselines3 import PPO

import cogcade

if __name__ == "__main__":
    game, model = sys.argv[1], PPO.load(sys.argv[2], device="cpu")
    for line in sys.stdin:
        decision = json.loads(line)
        action, _ = model.predict(cogcade.features(game, decision["view"]), deterministic=True)
        order = cogcade.order(game, action, decision["view"])
        print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
