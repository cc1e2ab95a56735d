#!/bin/bash
# Prints what timing adds to rollscope-wave's `barriers` frame on this machine's Vulkan device.
# Usage: light_timing_cost.sh [FOLDER_OF_PROGRAMS] [ROUNDS] [FRAMES] [TIMING]
set -euo pipefail
export LC_ALL=C
bin=${1:-build/bin}
rounds=${2:-31}
timing=${4:-light}
wave=("$bin/rollscope-wave" --variant barriers --frames "${3:-100}")
capture=$(mktemp)
trap 'rm -f "$capture"' EXIT

frame_ms() { "$@" 2>/dev/null | sed -nE 's/.*median frame ([0-9.]+) ms.*/\1/p'; }
plain() { frame_ms "${wave[@]}"; }
timed() { frame_ms "$bin/rollscope" record --timing "$timing" -o "$capture" -- "${wave[@]}"; }

# Each round is a pair of runs, which take turns to go first, so that a drift in speed falls on both alike.
for ((round = 0; round < rounds; round++)); do
  if ((round % 2 == 0)); then
    without=$(plain) with=$(timed)
  else
    with=$(timed) without=$(plain)
  fi
  echo "$without $with"
done | awk '{ print 100 * ($2 / $1 - 1), $1, $2 }' | sort -g | awk -v timing="$timing" '
  { added[NR] = $1; plain += $2; timed += $3 }
  END {
    # The ranks that hold the median with 95% confidence, whatever the distribution.
    low = int((NR + 1) / 2 - 0.98 * sqrt(NR))
    low = low < 1 ? 1 : low
    printf "%s timing adds %+.1f%% (median of %d pairs; 95%% interval %+.1f%% to %+.1f%%); mean frame %.3f ms without, %.3f ms with\n",
      timing, added[int((NR + 1) / 2)], NR, added[low], added[NR + 1 - low], plain / NR, timed / NR
  }'
