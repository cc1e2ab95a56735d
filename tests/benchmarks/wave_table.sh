#!/bin/bash
# Prints the figures of docs/wave-function.md for this machine's Vulkan device.
# Usage: wave_table.sh [FOLDER_OF_PROGRAMS] [FRAMES] [ROUNDS]
set -eu
export LC_ALL=C
bin=${1:-build/bin}
frames=${2:-500}
rounds=${3:-7}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

field() { sed -nE "s/.*$1 ([0-9.e+-]+|inf).*/\1/p"; }
median() { sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }
wave() { "$bin/rollscope-wave" "$@" || [ $? = 1 ]; }

echo "variant, ms a frame, error after one frame, ms a frame with 1,024 packets"
for variant in submit-per-step barriers no-barriers shader-loop tiled; do
  echo "$variant, $(wave --variant $variant --frames 101 | field 'median frame')," \
    "$(wave --variant $variant | field error)," \
    "$(wave --variant $variant --frames 3 --packets 1024 | field 'median frame')"
done

# The modes take turns, so that a drift in the machine's speed falls on all alike.
timed=(bash -c 'TIMEFORMAT="process %R"; time "$@"' - "$bin/rollscope-wave" --variant barriers --frames "$frames")
for _ in $(seq "$rounds"); do
  "${timed[@]}" >>"$scratch/none" 2>&1
  for timing in light full; do
    "$bin/rollscope" record --timing $timing -o "$scratch/capture" -- "${timed[@]}" >>"$scratch/$timing" 2>&1
  done
done
echo "timing, ms a frame, seconds for the whole process"
for timing in none light full; do
  echo "$timing, $(field 'median frame' <"$scratch/$timing" | median), $(field process <"$scratch/$timing" | median)"
done
