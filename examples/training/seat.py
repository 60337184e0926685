"""Plays the policy that train.py wrote, as the seat "exec:python seat.py policy.npy"."""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cogcade

GAME = "cabinet"
HEADS = [head.choices for head in cogcade.spaces(GAME).heads.values()]


def with_bias(features: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.insert(features, 0, 1.0, axis=-1)


def head_logits(weights: NDArray[Any], inputs: NDArray[Any]) -> list[NDArray[Any]]:
    return np.split(inputs @ weights, np.cumsum(HEADS)[:-1], axis=-1)


def best_order(weights: NDArray[Any], view: dict[str, Any]) -> dict[str, Any]:
    inputs = with_bias(cogcade.features(GAME, view))
    return cogcade.order(GAME, [logits.argmax() for logits in head_logits(weights, inputs)])


if __name__ == "__main__":
    trained = np.load(sys.argv[1])
    for line in sys.stdin:
        decision = json.loads(line)
        order = best_order(trained, decision["view"])
        print(json.dumps({"type": "action", "id": decision["id"], "action": order}), flush=True)
