#!/bin/sh
# Rewrites each game's manifest template from the Rust types and the docs.
set -eu
cd "$(dirname "$0")/.."
for folder in coworld/*/; do
    manifest=$(cargo run --quiet -- manifest "$(basename "$folder")")
    printf '%s\n' "$manifest" >"$folder/coworld_manifest_template.json"
done
