#!/bin/sh
# Usage: on-board.sh VITRINE SCENE...
# Shows each scene on this machine's own screens, and prints its frame times and the temperature.
set -eu
vitrine=$1
shift

# The installed service's last good scene and cache are left alone.
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
export STATE_DIRECTORY="$home" CACHE_DIRECTORY="$home" RUNTIME_DIRECTORY="$home"

sensor=/sys/class/thermal/thermal_zone0/temp
for scene in "$@"; do
    echo "== $scene"
    "$vitrine" run "$scene" --frames "${FRAMES:-600}"
    if [ -r "$sensor" ]; then
        awk '{ printf "temperature: %.1f C\n", $1 / 1000 }' "$sensor"
    fi
done
