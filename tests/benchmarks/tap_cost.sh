#!/bin/bash
# Prints the tap's CPU time a frame in OpenArena's demo on a virtual navi21: the time in the submit call above the tap,
# less that below it. Needs the package openarena.
# Usage: tap_cost.sh [FOLDER_OF_PROGRAMS] [zink|radeonsi]
set -euo pipefail
export LC_ALL=C
bin=${1:-build/bin}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for place in above below; do
  cc -O2 -shared -fPIC -DPLACE="\"$place\"" -o "$scratch/$place.so" "$(dirname "$0")/submit_timer.c"
done
# `record` preloads the tap, and then the virtual Radeon.
# shellcheck disable=SC2016
around_tap='HOME=$0 LD_PRELOAD=$0/above.so:${LD_PRELOAD/:/:$0/below.so:} exec "$@"'
"$bin/rollscope" record --virtual navi21 --opengl "${2:-zink}" -o "$scratch/demo.rscap" -- bash -c "$around_tap" "$scratch" \
  /usr/games/openarena +set net_enabled 0 +set s_initsound 0 +set cl_renderer opengl1 +set timedemo 1 \
  +set nextdemo quit +demo demo088-test1 2>&1 | awk '
  $1 == "submit-timer" { ns[$2] += $3 }
  $1 == "rollscope:" && $2 == "recorded" { frames = $3 }
  END {
    if (!frames || !ns["above"] || !ns["below"]) { print "the demo was not recorded to its end"; exit 1 }
    printf "%d frames; the tap takes %.3f ms a frame\n", frames, (ns["above"] - ns["below"]) / frames / 1e6
  }'
