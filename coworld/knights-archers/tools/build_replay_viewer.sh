#!/bin/sh
# The platform's hook. It must recreate the folder that it is given, whatever that holds.
set -eu
rm -rf -- "${1:?give the folder to recreate}"
exec "$(dirname "$0")/../../../tools/build_viewer.sh" "$1"
