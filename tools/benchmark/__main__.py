"""Time every game and variant through each way in, beside the targets.

Run it as `python3 tools/benchmark` after `cargo build --release`, on Linux with GNU time.
"""

import argparse
import random
import tempfile
from pathlib import Path

import browser
import commands
import hosting
import policies
import training
from harness import ROOT, Bench

PARTS = {
    "play": commands.play,
    "replays": commands.replays,
    "watching": commands.watching,
    "eval": commands.evaluate,
    "programs": policies.programs,
    "champions": policies.champions,
    "reviews": policies.reviews,
    "sweeps": policies.sweeps,
    "hosted": hosting.episodes,
    "viewers": hosting.viewers,
    "wasm": browser.wasm,
    "python": training.python,
}

parser = argparse.ArgumentParser(prog="benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
parser.add_argument("--binary", type=Path, default=ROOT / "target/release/cogcade")
parser.add_argument("--viewer", type=Path, help="a folder made by tools/build_viewer.sh")
parser.add_argument("--seed", type=int, help="the first seed (default: a new one each time)")
parser.add_argument("--runs", type=int, default=3, help="how many runs each median is of")
parser.add_argument("--seconds", type=float, default=1, help="how long a run in Python lasts")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")
if min(options.runs, options.seconds) <= 0:
    parser.error("--runs and --seconds must be above 0")
if not options.binary.is_file():
    parser.error(f"{options.binary} is missing; run: cargo build --release")

with tempfile.TemporaryDirectory() as scratch:
    seed = random.randrange(10**6, 10**9) if options.seed is None else options.seed
    binary = options.binary.resolve()
    bench = Bench(binary, options.viewer, Path(scratch), seed, options.runs, options.seconds)
    print(f"Seeds from {seed}; medians of {options.runs}; rates are for each second of CPU.\n")
    print("| Job | Input | Measured | Target | Peak MB |\n|---|---|---:|---:|---:|", flush=True)
    for part in options.parts or PARTS:
        PARTS[part](bench)
