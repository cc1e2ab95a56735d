#!/usr/bin/env bash
# commands.sh BUILD [NAME...]: times whole commands, each beside its yardstick in the same run.
# Names: pm4 traces timed startup scaling huge micro. All but `huge` run by default.
set -euo pipefail

build=$1
shift
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
corpus=${ROLLSCOPE_CORPUS:-$root/../shared/corpus}
[[ -d $corpus ]] || { echo "there is no corpus at $corpus; set ROLLSCOPE_CORPUS" >&2 && exit 2; }
PATH=$build/bin:$PATH
mkdir -p "$build/bench"
cd "$build/bench"

# The median wall time in milliseconds, and the peak resident memory in MiB.
time_ms() { hyperfine -N --warmup 1 --runs "${runs:-5}" --export-json times.json "$*" >/dev/null 2>&1 && jq '.results[0].median * 1e5 | round / 100' times.json; }
peak_mib() { /usr/bin/time -o peak.txt -f %M "$@" >/dev/null 2>&1 && echo $(($(<peak.txt) / 1024)); }
ratio() { jq -n "$1 / $2 * 100 | round / 100"; }
repeat() { for ((i = 0; i < $1; i++)); do cat "${@:2}"; done; }

# input FILE COMMAND...: makes FILE once, from the command's output.
input() { [[ -s $1 ]] || { "${@:2}" >part && mv part "$1"; }; }

frames_once() { cat "$corpus"/pm4/*.pm4 && zstd -qdc "$corpus"/pm4/*.pm4.zst; }
make_pm4() {
  input frames.pm4 frames_once
  input "$1" repeat $(($2 * 1000000 / $(stat -c %s frames.pm4) + 1)) frames.pm4
}

against_md5sum() {
  local ours yardstick
  yardstick=$(time_ms md5sum "$1") ours=$(time_ms rollscope report "$1")
  echo "$1: report $ours ms, md5sum $yardstick ms, ratio $(ratio "$ours" "$yardstick");" \
    "peak $(peak_mib rollscope report "$1") MiB, of which the mapped file $(($(stat -c %s "$1") >> 20))"
}

pm4() {
  make_pm4 400MB.gfx10.3.pm4 400
  against_md5sum 400MB.gfx10.3.pm4
  echo "  draws: $(rollscope report --json 400MB.gfx10.3.pm4 | jq .counts.draws)"
}

traces() {
  for name in instructions waves; do
    input $name.att zstd -qdc "$corpus/sqtt/big/$name.att.zst"
    against_md5sum $name.att
  done
  local yardstick timing=(rollscope export instructions.att --code-object "$corpus/isa/gfx1200_long_loop/kernel.co"
    --to csv --table instructions -o /dev/null)
  yardstick=$(time_ms md5sum instructions.att)
  echo "instruction timing: ratio $(ratio "$(time_ms "${timing[@]}")" "$yardstick"); peak $(peak_mib "${timing[@]}") MiB"
}

timed() {
  input timed-5M.rscap benchmark_inputs timed 5000000
  echo "5 million timed events: report $(time_ms rollscope report timed-5M.rscap) ms, peak $(peak_mib rollscope report timed-5M.rscap) MiB"
}

startup() {
  local runs=100
  input frame.gfx9.pm4 cat "$corpus/pm4/openarena-zink.gfx9.pm4"
  echo "one frame: report $(time_ms rollscope report frame.gfx9.pm4) ms, /bin/true $(time_ms /bin/true) ms"
}

# tenfold ARGS...: runs rollscope with SIZE in its arguments as 1 and as 10.
tenfold() {
  local runs=3 small=(rollscope "${@//SIZE/1}") large=(rollscope "${@//SIZE/10}")
  echo "$*: time x$(ratio "$(time_ms "${large[@]}")" "$(time_ms "${small[@]}")")," \
    "memory x$(ratio "$(peak_mib "${large[@]}")" "$(peak_mib "${small[@]}")")"
}

# The small inputs are large enough that start-up does not flatter the ratio.
scaling() {
  for size in 1 10; do
    make_pm4 x$size.gfx10.3.pm4 $((size * 40))
    input x$size.gfx10.3.pm4.zst zstd -qc x$size.gfx10.3.pm4
    input x$size.gfx9.txt repeat $((size * 60)) "$root/resources/samples/example-starved.gfx9.txt"
    input x$size.gfx10.3.dump repeat $((size * 60)) "$corpus/pm4-dumps/radeonsi-ib.mesa25.gfx10.3.txt"
    input x$size.rscap benchmark_inputs frames $((size * 400)) "$corpus/pm4/openarena-zink.gfx9.pm4"
    input x$size.timed.rscap benchmark_inputs timed $((size * 2000000))
    input x$size.att repeat $((size * 10)) "$corpus/sqtt/gfx1200/gemm1024_k2_se0.att"
    input x$size.rgp benchmark_inputs rgp x$size.att
  done
  for file in gfx10.3.pm4 gfx10.3.pm4.zst gfx9.txt gfx10.3.dump rscap timed.rscap att rgp; do
    tenfold report xSIZE.$file
  done
  tenfold diff xSIZE.rscap xSIZE.gfx10.3.pm4
  for format in rscap csv perfetto html; do
    tenfold export xSIZE.rscap --to $format -o /dev/null
  done
  tenfold export xSIZE.rscap --to csv --table rolls -o /dev/null
  tenfold export xSIZE.att --to csv --table waves -o /dev/null
}

huge() {
  local runs=1
  input huge.rscap benchmark_inputs timed 320000000
  echo "$(($(stat -c %s huge.rscap) >> 20)) MiB capture: report $(time_ms rollscope report huge.rscap) ms;" \
    "--frame 159000 $(time_ms rollscope report huge.rscap --frame 159000) ms, peak $(peak_mib rollscope report huge.rscap --frame 159000) MiB"
}

micro() {
  for program in "$build"/bin/*_benchmark; do
    QT_QPA_PLATFORM=offscreen "$program" 2>/dev/null
  done
}

(($# > 0)) || set -- pm4 traces timed startup scaling micro
for name; do
  case $name in
    pm4 | traces | timed | startup | scaling | huge | micro) "$name" ;;
    *) echo "there is no benchmark '$name'" >&2 && exit 2 ;;
  esac
done
