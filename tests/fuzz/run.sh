#!/usr/bin/env bash
# run.sh BUILD [SECONDS] [NAME...]: runs fuzzers on their seeds. Finds land in BUILD/finds.
# With 0 seconds, each seed is replayed once and nothing is mutated.
set -euo pipefail

build=$1 seconds=${2:-600}
shift $(($# > 1 ? 2 : 1))
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
"$build/bin/fuzz_seeds" "$root" "$build/seeds"
mkdir -p "$build/finds" "$build/seeds/spirv"
while read -r shader; do
  glslangValidator --quiet -I"$root" --target-env vulkan1.1 -o "$build/seeds/spirv/${shader##*/}.spv" "$shader"
done < <(find "$root/app" "$root/tests" -name '*.comp')

# The file fuzzer runs once from the seeds of each format that it reads.
fuzz_one() {
  local name=$1 log=$build/finds/$1.log work=(-max_total_time="$seconds" -max_len=16384 "$build/seeds/$1")
  ((seconds > 0)) || work=("$build/seeds/$name"/*)
  if "$build/bin/${name%%-*}_fuzzer" -timeout=20 -rss_limit_mb=4096 -print_final_stats=1 \
    -artifact_prefix="$build/finds/$name-" "${work[@]}" >"$log" 2>&1; then
    echo "$name: nothing found; $(grep -m1 '^Done' "$log" || echo "$(grep -c '^Executed' "$log") seeds replayed")"
  else
    tail -n 60 "$log"
    echo "$name: FAILED, see $log"
    return 1
  fi
}
export -f fuzz_one
export build seconds

for fuzzer in "$root"/tests/fuzz/*_fuzzer.cpp; do
  name=$(basename "$fuzzer" _fuzzer.cpp)
  [[ -d $build/seeds/$name ]] || compgen -G "$build/seeds/$name-*" >/dev/null ||
    { echo "$name: seeds.cpp makes no seeds for it" && exit 1; }
done

(($# > 0)) || mapfile -t names < <(ls "$build/seeds")
printf '%s\n' "${names[@]}" "$@" | xargs -P "$(nproc)" -I {} bash -c 'fuzz_one {}'
