#!/bin/sh
# Every game ships the same viewer.
exec "$(dirname "$0")/../../../tools/build_viewer.sh" "$@"
