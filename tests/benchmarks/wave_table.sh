#!/bin/bash
# Prints the figures of docs/wave-function.md for this machine's Vulkan device.
# Usage: wave_table.sh [FOLDER_OF_PROGRAMS]
set -eu
export LC_ALL=C
bin=${1:-build/bin}

field() { sed -nE "s/.*$1 ([0-9.e+-]+|inf).*/\1/p"; }
wave() { "$bin/rollscope-wave" "$@" || [ $? = 1 ]; }

echo "variant, ms a frame, error after one frame, ms a frame with 1,024 packets"
for variant in submit-per-step barriers no-barriers shader-loop tiled; do
  echo "$variant, $(wave --variant $variant --frames 101 | field 'median frame')," \
    "$(wave --variant $variant | field error)," \
    "$(wave --variant $variant --frames 3 --packets 1024 | field 'median frame')"
done
