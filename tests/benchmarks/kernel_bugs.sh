#!/bin/sh
# Prints what `record --check` and Khronos's validation layer each find in a folder of kernels, every one of which is
# wrong with -DBUG=1 and right with -DBUG=0. The folder's host.cpp runs one, and answers.tsv has that host's arguments.
# Set VK_ADD_LAYER_PATH and LD_LIBRARY_PATH for a newer layer than the system's.
# Usage: kernel_bugs.sh BIN_FOLDER KERNELS_FOLDER
set -eu
bin=$1
kernels=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
c++ -w -o "$work/host" "$kernels/host.cpp" -lvulkan

as_list() {
  sort -u | paste -s -d , - | sed 's/^$/nothing/'
}

rollscope_finds() {
  rm -f "$work/run.rscap"
  "$bin/rollscope" record --check -o "$work/run.rscap" -- "$@" >/dev/null 2>&1 || echo failed
  for rule in workgroup-race out-of-bounds uninitialised-read divergent-barrier missing-barrier host-race; do
    status=0
    "$bin/rollscope" report "$work/run.rscap" --fail-on "$rule" >/dev/null 2>&1 || status=$?
    case $status in
      0) ;;
      1) echo "$rule" ;;
      *) echo "unchecked:$rule" ;;
    esac
  done
}

khronos_finds() {
  { VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_GPUAV_ENABLE=1 VK_LAYER_VALIDATE_SYNC=1 \
    VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 "$@" 2>&1 || echo 'Validation Error: [ failed ]'; } |
    sed -n 's/.*Validation Error: \[ \([^ ]*\) \].*/\1/p'
}

printf 'kernel\tversion\tRollscope\tKhronos\n'
tail -n +2 "$kernels/answers.tsv" | while read -r name bug_mode twin_mode _; do
  for run in "1 bug $bug_mode" "0 twin $twin_mode"; do
    # shellcheck disable=SC2086 # three words
    set -- $run
    glslangValidator --quiet -g --target-env vulkan1.2 -DBUG="$1" -o "$work/kernel.spv" "$kernels/$name.comp"
    printf '%s\t%s\t%s\t%s\n' "$name" "$2" "$(rollscope_finds "$work/host" "$work/kernel.spv" "$3" | as_list)" \
      "$(khronos_finds "$work/host" "$work/kernel.spv" "$3" | as_list)"
  done
done
