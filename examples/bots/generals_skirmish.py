"""A bot for generals' skirmish. It makes every move take a cell, and strikes crowns that are weak.

cogcade play generals --variant skirmish --seat "exec:python3 examples/bots/generals_skirmish.py"
"""

import json
import sys
from typing import Any

Json = dict[str, Any]
Cell = tuple[int, int]


def marks(rows: list[str]) -> dict[Cell, str]:
    return {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}


def captures(terrain: dict[Cell, str], army: dict[Cell, int], own: set[Cell]) -> list[Json]:
    """Moves that each take a cell: cities first, the fog last, and small armies before large."""
    moves: list[Json] = []
    # Twice as many as a plan has turns, since some will prove impossible.
    while len(moves) < 16:
        options = [
            (terrain[to] not in "o*", terrain[to] == "?", army[x, y] + 2 * army[to], (x, y), to)
            for x, y in own
            for to in [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
            if terrain.get(to, "^") != "^" and to not in own and army[x, y] > army[to] + 1
        ]
        if not options:
            break
        *_, source, to = min(options)
        army[source], army[to] = 1, army[source] - 1 - army[to]
        own.add(to)
        moves.append({"from": source, "to": to})
    return moves


def decide(view: Json) -> Json:
    if view["turn"] == 0:
        return {"intent": "defend"}
    terrain, sight = marks(view["board"]["terrain"]), marks(view["board"]["sight"])
    own = {cell for cell, mark in marks(view["board"]["owner"]).items() if mark == view["you"][0]}
    army = dict.fromkeys(terrain, 0) | {tuple(it["cell"]): it["army"] for it in view["armies"]}
    army |= {(x, y): size for x, y, size in view["smaller_armies"]}
    main = max(own, key=lambda cell: army[cell])
    spare = {it["who"]: it["army"] - it["land"] for it in view["standing"] if it["alive"]}
    order = {"intent": "attack", "target": None, "reserve": 0, "cities": "always", "scouts": 0}

    for crown in view["known_generals"]:
        if crown["owner"] in spare:
            x, y = crown["cell"]
            guard = army[x, y] if sight[x, y] == "+" else spare[crown["owner"]] / 5
            if army[main] > guard + 2 * (abs(main[0] - x) + abs(main[1] - y)):
                return order | {"target": [x, y], "cities": "never"}
    if view["your_general"]["threatened"]:
        order["intent"] = "defend"
    return order | {"moves": captures(terrain, army, own)}


print(json.dumps({"type": "hello", "many_episodes": True}), flush=True)
for line in sys.stdin:
    decision = json.loads(line)
    reply = {"type": "action", "id": decision["id"], "action": decide(decision["view"])}
    print(json.dumps(reply), flush=True)
