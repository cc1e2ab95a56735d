#!/bin/bash
# Compares the model's ranking of a frame's passes with their times on this machine's Vulkan device, for docs/frame.md.
# Usage: pass_ranking.sh [BUILD_FOLDER] [TIMED_CAPTURE]
# TIMED_CAPTURE is for a GPU on another machine: make it there with the first `record` below.
set -euo pipefail
export LC_ALL=C
build=${1:-build}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
rollscope=$build/bin/rollscope
program=("$build/test-bin/deferred" 1080)

timed=${2:-$scratch/timed.rscap}
[ $# -ge 2 ] || "$rollscope" record --timing full --frames 100-299 -o "$timed" -- "${program[@]}" 300
passes() { "$rollscope" export "$1" --to jsonl --table passes -o - 2>/dev/null; }
passes "$timed" >"$scratch/times"

for gpu in navi21 polaris10 vangogh navi31; do
  "$rollscope" record --virtual $gpu --measure-work -o "$scratch/model.rscap" -- "${program[@]}" 1 2>/dev/null
  # Spearman's coefficient, from each pass's median time.
  passes "$scratch/model.rscap" | jq -rs --arg gpu $gpu --slurpfile times "$scratch/times" '
    (map(select(.rank) | {key: .name, value: .rank}) | from_entries) as $model
    | $times | group_by(.name) | map({name: .[0].name, ns: (map(.measured_ns) | sort | .[length / 2 | floor])})
    | sort_by(-.ns) | to_entries | map(.value + {measured: (.key + 1), modelled: $model[.value.name]})
    | (1 - 6 * (map(.measured - .modelled | . * .) | add) / (length * (length * length - 1))) as $rho
    | "\($gpu): rank correlation \($rho * 100 | round / 100)",
      (.[] | "  \(.name): \(.ns / 1000 | round) µs, rank \(.measured); modelled rank \(.modelled)")'
done
