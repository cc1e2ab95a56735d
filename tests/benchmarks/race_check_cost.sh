#!/bin/sh
# Prints what `record --check` costs: rollscope-wave's own median frame time with it and without. Beside it is the
# cost of Khronos's validation layer, with GPU-assisted and synchronisation validation alone, over three frames.
# Usage: race_check_cost.sh BIN_FOLDER [PACKETS FRAMES]
set -eu
bin=$1
packets=${2:-1}
frames=${3:-41}
capture=$(mktemp)
trap 'rm -f "$capture"' EXIT

# The racy variants exit with 1, which the pipe hides. A run that gives no time ends the script.
median_ms() {
  "$@" 2>/dev/null | sed -n 's/.*median frame \([0-9.]*\) ms.*/\1/p' | grep . || {
    echo "no frame time from: $*" >&2
    return 1
  }
}

printf '%-16s %10s %12s %7s %12s %7s\n' variant 'plain ms' 'checked ms' ratio 'Khronos ms' ratio
for variant in submit-per-step barriers no-barriers shader-loop tiled; do
  set -- "$bin/rollscope-wave" --variant "$variant" --packets "$packets"
  plain=$(median_ms "$@" --frames "$frames")
  checked=$(median_ms "$bin/rollscope" record --check -o "$capture" -- "$@" --frames "$frames")
  validated=$(median_ms env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_GPUAV_ENABLE=1 \
    VK_LAYER_VALIDATE_CORE=0 VK_LAYER_VALIDATE_SYNC=1 VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 "$@" --frames 3)
  echo "$variant $plain $checked $validated" |
    LC_ALL=C awk '{ printf "%-16s %10.3f %12.3f %7.1f %12.3f %7.1f\n", $1, $2, $3, $3 / $2, $4, $4 / $2 }'
done
