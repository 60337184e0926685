#!/usr/bin/env python3
"""Describe a replay as one JSON object in strict UTF-8, without simulating it.

Usage: replay_summary.py FILE
"""

from __future__ import annotations

import json
import struct
import sys
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

MAX_BYTES = 64 << 20
CABINET_ALIASES = ["RED", "BLUE", "GREEN", "YELLOW"]
RANKS = ["alpha", "beta", "gamma", "delta"]


@dataclass
class Replay:
    name: str
    version: str
    config: Json
    hashed_ticks: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    inputs_by_seat: Counter[int] = field(default_factory=Counter)
    plan_inputs: int = 0
    chats: list[Json] = field(default_factory=list)

    def add_chat(self, text: str) -> None:
        try:
            self.chats.append(json_object(text))
        except ValueError:
            return  # A shout, or a record for display only.

    def records(self, kind: str) -> list[Json]:
        return [chat for chat in self.chats if chat.get("k") == kind]

    def pick(self, kind: str, keys: str) -> list[Json]:
        return [{key: record.get(key) for key in keys.split()} for record in self.records(kind)]

    def last(self, kind: str) -> Json | None:
        return next(reversed(self.records(kind)), None)

    def registered(self, key: str) -> list[Any]:
        by_seat = {record["seat"]: record.get(key) for record in self.records("register")}
        return in_seat_order(by_seat)

    def fallback_causes(self) -> list[str]:
        return sorted({str(record.get("cause")) for record in self.records("fallback")})

    def results(self) -> Any:
        record = self.last("result") or {}
        return record.get("results", {key: value for key, value in record.items() if key != "k"})


class Reader:
    def __init__(self, data: bytes, byte_order: str) -> None:
        self.data, self.byte_order, self.at = data, byte_order, 0

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > len(self.data):
            raise ValueError("the replay is cut off in the middle of a record")
        return self.data[self.at - count : self.at]

    def number(self, code: str) -> int:
        layout = self.byte_order + code
        return int(struct.unpack(layout, self.take(struct.calcsize(layout)))[0])

    def text(self, length_code: str = "H") -> str:
        return self.take(self.number(length_code)).decode("utf-8", "replace")

    def names(self) -> tuple[str, str]:
        """The game's name and version."""
        self.take(8)
        if self.number("H") != 1:
            raise ValueError("only replay format 1 is known")
        return self.text(), self.text()


def json_object(text: str) -> Json:
    value = json.loads(text, parse_constant=lambda _: None)
    if not isinstance(value, dict):
        raise ValueError("a record is not a JSON object")
    return value


def in_seat_order(by_seat: dict[int, Any]) -> list[Any]:
    return [by_seat[seat] for seat in sorted(by_seat)]


def read_timed(data: bytes) -> Replay:
    reader = Reader(data, "<")
    name, version = reader.names()
    reader.take(8)
    replay = Replay(name, version, json_object(reader.text()))
    while reader.at < len(data):
        kind = reader.number("B")
        if not 1 <= kind <= 6:
            raise ValueError(f"the replay has a record of unknown type {kind}")
        tick_or_time = reader.number("I")
        if kind == 1:
            replay.hashed_ticks.append(tick_or_time)
            reader.take(8)
            continue
        seat = reader.number("B")
        if kind == 2:
            replay.inputs_by_seat[seat] += 1
            reader.take(1)
        elif kind == 3:
            replay.names[seat] = reader.text()
            reader.take(2)
            reader.text()  # The token, which is never shown.
        elif kind == 5:
            replay.add_chat(reader.text())
        elif kind == 6:
            reader.take(reader.number("I"))
    return replay


def read_framed(data: bytes) -> Replay:
    reader = Reader(data, ">")
    replay = Replay(*reader.names(), json_object(reader.text("I")))
    while reader.at < len(data):
        kind = reader.number("B")
        if kind == 1:
            join = json_object(reader.text("I"))
            replay.names[join["seat"]] = join.get("name", "")
        elif kind == 3:
            replay.add_chat(reader.text("I"))
        elif kind == 4:
            replay.hashed_ticks.append(Reader(reader.take(reader.number("I")), ">").number("I"))
        elif kind in (2, 5):
            replay.plan_inputs += kind == 2
            reader.text("I")
        else:
            raise ValueError(f"the replay has a record of unknown type {kind}")
    return replay


def heading(replay: Replay) -> Json:
    return {
        "protocol": f"{replay.name}/v1",
        "formatVersion": 1,
        "gameName": replay.name,
        "gameVersion": replay.version,
    }


def cabinet(data: bytes) -> Json:
    replay = read_timed(data)
    cabinets = replay.config.get("perm", [])
    stance_keys = "turn seat alias source stance target_ball aim_at post lead_ticks aggression"
    return heading(replay) | {
        "rom": replay.config.get("rom"),
        "seed": replay.config.get("seed"),
        "names": in_seat_order(replay.names),
        "aliases": [CABINET_ALIASES[side] for side in cabinets],
        "cabinets": cabinets,
        "policyKinds": replay.registered("kind"),
        "tickCount": max(replay.hashed_ticks, default=0),
        "inputRecords": sum(replay.inputs_by_seat.values()),
        "commandChangesBySeat": dict(sorted(replay.inputs_by_seat.items())),
        "turns": len({stance.get("turn") for stance in replay.records("stance")}),
        "stances": replay.pick("stance", stance_keys + " latency_ms note say"),
        "fallbacks": len(replay.records("fallback")),
        "fallbackCauses": replay.fallback_causes(),
        "budgetGuards": replay.records("budget_guard"),
        "results": replay.results(),
    }


def generals(data: bytes) -> Json:
    replay = read_framed(data)
    plan_keys = "turn seat alias source intent target reserve cities scouts latency_ms note"
    return heading(replay) | {
        **{key: replay.config.get(key) for key in ("seed", "boardW", "boardH")},
        "names": in_seat_order(replay.names),
        "aliases": replay.registered("alias"),
        "policyKinds": replay.registered("kind"),
        "turnCount": max(replay.hashed_ticks, default=0),
        "hashCount": len(replay.hashed_ticks),
        "plans": replay.pick("plan", plan_keys),
        "planInputs": replay.plan_inputs,
        "fallbacks": len(replay.records("fallback")),
        "fallbackCauses": replay.fallback_causes(),
        "stop": replay.last("stop"),
        "budgetGuard": replay.last("budget_guard"),
        "config": {key: value for key, value in replay.config.items() if key != "tokens"},
        "results": replay.results(),
    }


def knights(data: bytes) -> Json:
    replay = read_timed(data)
    roles = replay.config.get("roles") or ["knight", "knight", "archer", "archer"]
    ranks = [RANKS[roles[:seat].count(role)] for seat, role in enumerate(roles)]
    return {
        "protocol": f"{replay.name}/v1",
        "gameVersion": replay.version,
        "seed": replay.config.get("seed"),
        "names": [player.get("name") for player in replay.config.get("players", [])],
        "aliases": [f"{role.upper()}-{ranks[seat]}" for seat, role in enumerate(roles)],
        "roles": roles,
        "policyKinds": [record.get("kind") for record in replay.records("register")],
        "waves": replay.config.get("maxGames"),
        "tickCount": max(replay.hashed_ticks, default=0),
        "directives": replay.records("directive"),
        "fallbacks": len(replay.records("fallback")),
        "budgetGuards": len(replay.records("budget_guard")),
        "results": replay.results(),
    }


def summarise(path: str) -> Json:
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    is_zlib = len(data) > 1 and data[0] & 0x8F == 8 and (data[0] << 8 | data[1]) % 31 == 0
    if is_zlib or data.startswith(b"\x1f\x8b"):
        data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"the replay is over the limit of {MAX_BYTES >> 20} MiB")
    games = {b"COWLDCAB": cabinet, b"COWLDGEN": generals, b"COWLDKAZ": knights}
    if data[:8] not in games:
        raise ValueError("this is not a replay of any known game")
    try:
        return games[data[:8]](data)
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"the replay has a malformed record ({error!r})") from error


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0] in ("-h", "--help"):
        print(__doc__, end="", file=sys.stderr)
        return 2
    try:
        summary = json.dumps(summarise(arguments[0]), ensure_ascii=False, allow_nan=False)
    except (OSError, ValueError, zlib.error) as error:
        print(f"{arguments[0]}: {error}", file=sys.stderr)
        return 2
    # An escape in a record can name half a rune, which UTF-8 cannot hold.
    sys.stdout.buffer.write(summary.encode("utf-8", "replace") + b"\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
