"""The static viewer, which a Node.js script times in Chromium."""

import gzip
import json
import os
import subprocess
import sys

from harness import ROOT, Bench, row


def wasm(bench: Bench) -> None:
    if bench.viewer is None:
        print("The static viewer is skipped: give --viewer.", file=sys.stderr)
        return
    sizes = {it.name: len(gzip.compress(it.read_bytes())) for it in bench.viewer.iterdir()}
    live = sizes.pop("live.wasm")
    row("Static viewer, gzipped", "all games", f"{sum(sizes.values()) / 1000:.0f} KB", "700 KB")
    row("Its module for playing, loaded on demand", "all games", f"{live / 1000:.0f} KB")
    inputs = list(bench.inputs())
    command = ["node", ROOT / "web/tests/timings.js", *map(bench.replay, inputs)]
    variables = os.environ | {"COGCADE_VIEWER": str(bench.viewer.resolve())}
    lines = subprocess.check_output(list(map(str, command)), env=variables).splitlines()
    for on, timing in zip(inputs, map(json.loads, lines), strict=True):
        measured = f"{timing['firstPictureMs']:.0f} ms; {timing['slowestSeekMs']:.0f} ms"
        target = "" if on.is_large else "500 ms; 30 ms"
        row("Static viewer: first picture; slowest seek", on, measured, target)
