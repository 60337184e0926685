#!/bin/sh
# Builds the game image and two packaged players with buildah, and hosts every game from them.
# Its arguments go to each `buildah build`. With KEEP_GAME_IMAGE=1 it uses the cogcade:latest that is there.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
containers=
trap 'for it in $containers; do buildah rm "$it" >/dev/null; done; rm -rf "$work"' EXIT

cogcade() {
    if [ -n "${COGCADE_BIN:-}" ]; then "$COGCADE_BIN" "$@"; else cargo run --quiet -- "$@"; fi
}

[ -n "${KEEP_GAME_IMAGE:-}" ] || buildah build "$@" --tag cogcade:latest .

# The bot fails unless its requirement reaches the image.
{ echo "import packaging"; cat examples/bots/bot.py; } >"$work/bot.py"
echo packaging >"$work/requirements.txt"
cogcade package cabinet --policy "exec:python3 $work/bot.py" --name check-bot --out "$work/check-bot"
cogcade package cabinet --policy champion --name check-champion --out "$work/check-champion"
for name in check-bot check-champion; do
    buildah build "$@" --tag "$name:local" "$work/$name"
done

# Each process gets a file system of its own, as on the platform.
start() {
    container=$(buildah from --pull-never "$1")
    containers="$containers $container"
}
start cogcade:latest && game=$container
start check-bot:local && seat_0=$container
start check-champion:local && seat_1=$container
start cogcade:latest && seat_2=$container
start cogcade:latest && seat_3=$container

# Arguments: the slot, the container, and the command.
take_seat() {
    url="ws://$address/player?slot=$1&token=token-$1"
    shift
    buildah run --network host --env "COWORLD_PLAYER_WS_URL=$url" "$@" </dev/null &
    processes="$processes $!"
}

# No word of these images' commands holds a quotation mark.
command_of() {
    buildah inspect --format '{{range .OCIv1.Config.Cmd}}"{{.}}" {{end}}' "$1"
}

for folder in coworld/*/; do
    name=$(basename "$folder")
    out=$work/$name
    mkdir "$out" && touch "$out/log"
    cogcade manifest "$name" | python3 -c '
import json, sys
config = json.load(sys.stdin)["variants"][0]["game_config"]
json.dump({**config, "seed": 1, "tokens": [f"token-{slot}" for slot in range(4)]}, sys.stdout)
' >"$out/config.json"
    buildah run --network host --volume "$out:/out" --env COGAME_CONFIG_URI=file:///out/config.json \
        --env COGAME_RESULTS_URI=file:///out/results.json --env COGAME_SAVE_REPLAY_URI=file:///out/replay \
        --env COGAME_HOST=127.0.0.1 --env COGAME_PORT=0 --env COGCADE_GRACE_SECONDS=0 \
        "$game" /bin/cogcade serve "$name" </dev/null 2>"$out/log" &
    processes=$!
    until address=$(sed -n 's/.*listening on //p' "$out/log") && [ -n "$address" ]; do
        kill -0 "$processes" || { cat "$out/log"; exit 1; }
        sleep 1
    done
    eval "take_seat 0 $seat_0 $(command_of "$seat_0")"
    eval "take_seat 1 $seat_1 $(command_of "$seat_1")"
    take_seat 2 "$seat_2" /bin/cogcade player
    take_seat 3 "$seat_3" "/bin/$name-player"
    for process in $processes; do
        wait "$process" || { cat "$out/log"; exit 1; }
    done

    if grep WARN "$out/log"; then exit 1; fi
    buildah run --volume "$out:/out" "$game" /bin/cogcade replay verify /out/replay
    cogcade play "$name" --config "$out/config.json" --json \
        --seat "exec:python3 examples/bots/bot.py" --seat champion >"$out/local.json"
    cmp "$out/local.json" "$out/results.json"
    echo "$name: the images gave the results of local play"
done
