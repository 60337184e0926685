#!/bin/sh
# Builds the static viewer: the browser client, and the games as WebAssembly.
set -eu

fail() {
    echo "build_viewer.sh: $1" >&2
    exit 1
}

[ $# -eq 1 ] && [ -n "$1" ] || fail "give one argument, the folder to recreate"
out=$1
root=$(cd "$(dirname "$0")/.." && pwd -P)
target=wasm32-unknown-unknown
target_dir=${CARGO_TARGET_DIR:-$root/target}

# The folder is deleted, so a slip of the keyboard must not cost anybody their files.
if [ -n "$(ls -A -- "$out" 2>/dev/null)" ] && [ ! -f "$out/cogcade.wasm" ]; then
    fail "$out holds something other than a viewer; remove it, or name another folder"
fi
[ -d "$(rustc --print target-libdir --target $target)" ] ||
    fail "the WebAssembly target is missing; run: rustup target add $target"

# SIMD makes the module both smaller and faster, and every browser that can show the page has it.
# The linker pads every call to five bytes unless it is told not to.
flags="['-Ctarget-feature=+simd128', '-Clink-arg=--compress-relocations']"
build() {
    cargo build --manifest-path "$root/Cargo.toml" --package cogcade-wasm \
        --profile wasm --target $target --target-dir "$target_dir" \
        --config "target.$target.rustflags = $flags" "$@"
}
module=$target_dir/$target/wasm/cogcade_wasm.wasm
modules=$target_dir/$target/modules
mkdir -p -- "$modules"
# One module only shows replays. The other also plays games, and is fetched when somebody wants to.
build --no-default-features
cp -- "$module" "$modules/cogcade.wasm"
build
cp -- "$module" "$modules/live.wasm"

rm -rf -- "$out"
mkdir -p -- "$out"
cp -- "$modules"/*.wasm "$root"/web/client/* "$out"

# A page would otherwise find its modules one level of imports at a time, and the games last.
with_imports() {
    echo "$1"
    for name in $(sed -n 's|^import .*"\./\(.*\)";$|\1|p' "$out/$1"); do with_imports "$name"; done
}
links=$(with_imports main.js | sort -u | xargs printf '<link rel="modulepreload" href="%s" />')
sed "s|</head>|<link rel=\"preload\" href=\"cogcade.wasm\" as=\"fetch\" crossorigin />$links&|" \
    "$root/web/client/index.html" >"$out/index.html"
echo "The viewer is in $out"
