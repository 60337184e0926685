"""The static viewer and the Python package, which are timed by scripts of their own."""

import gzip
import importlib.util
import json
import os
import subprocess
import sys
from typing import Any

from harness import ROOT, Bench, rate, row

PYTHON_TARGETS = {
    "cogcade cabinet, raw": 2e6,
    "cogcade knights, raw": 0.4e6,
    "cogcade generals, every turn": 1e6,
    "cogcade generals": 1.2e6,
}


def json_lines(*command: object, **variables: str) -> list[Any]:
    output = subprocess.check_output(list(map(str, command)), env=os.environ | variables)
    return [json.loads(line) for line in output.splitlines()]


def wasm(bench: Bench) -> None:
    if bench.viewer is None:
        print("The static viewer is skipped: give --viewer.", file=sys.stderr)
        return
    size = sum(len(gzip.compress(file.read_bytes())) for file in bench.viewer.iterdir())
    row("Static viewer, gzipped", "all games", f"{size / 1000:.0f} KB", "700 KB")
    inputs = [on for on in bench.inputs() if on.is_default or on.is_large]
    script, viewer = ROOT / "web/tests/timings.js", str(bench.viewer.resolve())
    timings = json_lines("node", script, *map(bench.replay, inputs), COGCADE_VIEWER=viewer)
    for on, timing in zip(inputs, timings, strict=True):
        measured = f"{timing['firstPictureMs']:.0f} ms; {timing['slowestSeekMs']:.0f} ms"
        row("Static viewer: first picture; slowest seek", on, measured, "500 ms; 30 ms")


def python(bench: Bench) -> None:
    if importlib.util.find_spec("cogcade") is None:
        print("Python is skipped: install the package first.", file=sys.stderr)
        return
    script = ROOT / "python/benchmark.py"
    for job in json_lines(sys.executable, script, "--json", "--trials", bench.runs):
        if job["threads"] == 1:
            target = PYTHON_TARGETS.get(job["job"])
            measured = rate(job["perCpuSecond"], job["unit"])
            row("Python", job["job"], measured, rate(target, job["unit"]) if target else "")
        else:
            measured = rate(job["perSecond"], job["unit"]) + " by the clock"
            row(f"Python, {job['threads']} threads", job["job"], measured)
