"""Time every game and variant through each way in, beside the targets.

Run it as `python3 tools/benchmark` after `cargo build --release`, on Linux with GNU time.
"""

import argparse
import random
import tempfile
from pathlib import Path

import commands
import elsewhere
import hosting
from harness import ROOT, Bench

PARTS = {
    "play": commands.play,
    "replays": commands.replays,
    "eval": commands.evaluate,
    "programs": commands.programs,
    "hosted": hosting.episodes,
    "viewers": hosting.viewers,
    "wasm": elsewhere.wasm,
    "python": elsewhere.python,
}

parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
parser.add_argument("--binary", type=Path, default=ROOT / "target/release/cogcade")
parser.add_argument("--viewer", type=Path, help="a folder made by tools/build_viewer.sh")
parser.add_argument("--seed", type=int, help="the first seed (default: a new one each time)")
parser.add_argument("--runs", type=int, default=3, help="how many runs each median is of")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")
if not options.binary.is_file():
    parser.error(f"{options.binary} is missing; run: cargo build --release")

with tempfile.TemporaryDirectory() as scratch:
    seed = random.randrange(10**6, 10**9) if options.seed is None else options.seed
    bench = Bench(options.binary.resolve(), options.viewer, Path(scratch), seed, options.runs)
    print(f"Seeds from {seed}; medians of {options.runs}; rates are for each second of CPU.\n")
    print("| Job | Input | Measured | Target | Peak MB |\n|---|---|---:|---:|---:|")
    for part in options.parts or PARTS:
        PARTS[part](bench)
