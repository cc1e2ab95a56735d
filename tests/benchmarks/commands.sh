#!/usr/bin/env bash
# commands.sh BUILD [NAME...]: times whole commands, each beside its yardstick in the same run.
# Names: pm4 traces timed window startup scaling micro huge baseline. All but the last two run by default.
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
repeat() { for ((i = 0; i < $1; i++)); do cat "${@:2}"; done; }

# input FILE COMMAND...: makes FILE once, from the command's output.
input() { [[ -s $1 ]] || { "${@:2}" >part && mv part "$1"; }; }

frames_once() { cat "$corpus"/pm4/*.pm4 && zstd -qdc "$corpus"/pm4/*.pm4.zst; }
make_pm4() {
  input frames.pm4 frames_once
  input "$1" repeat $(($2 * 1000000 / $(stat -c %s frames.pm4) + 1)) frames.pm4
}

# versus COMMAND YARDSTICK: runs them in turn on one core, and compares their least CPU times, which other load disturbs least.
versus() {
  for ((round = 0; round < ${rounds:-5}; round++)); do
    taskset -c 0 hyperfine -N -i --runs "${runs:-1}" --export-json times.json "$1" "$2" >/dev/null 2>&1
    cat times.json
  done | jq -rs 'def least(i): map(.results[i] | .user + .system) | min; def short: . * 100 | round / 100;
    if any(.[].results[].exit_codes[]; . > 1) then "failed" else
    "\(least(0) * 1000 | short) ms against \(least(1) * 1000 | short) ms, ratio \(least(0) / least(1) | short)" end'
}

# against_md5sum FILE [COMMAND ARGS...]
against_md5sum() {
  local ours=(rollscope "${2:-report}" "$1" "${@:3}")
  echo "${ours[*]}: $(versus "${ours[*]}" "md5sum $1"); peak $(peak_mib "${ours[@]}") MiB"
}

pm4() {
  make_pm4 400MB.gfx10.3.pm4 400
  against_md5sum 400MB.gfx10.3.pm4
  echo "  draws: $(rollscope report --json 400MB.gfx10.3.pm4 | jq .counts.draws)"
}

make_traces() {
  for name in instructions waves; do
    input $name.att zstd -qdc "$corpus/sqtt/big/$name.att.zst"
  done
}

traces() {
  make_traces
  against_md5sum instructions.att
  against_md5sum waves.att
  against_md5sum instructions.att export --code-object "$corpus/isa/gfx1200_long_loop/kernel.co" \
    --to csv --table instructions -o /dev/null
}

timed() {
  input timed-5M.rscap benchmark_inputs timed 5000000
  against_md5sum timed-5M.rscap
}

# make_draws MILLIONS
make_draws() {
  [[ -s draws-$1M.rscap ]] || rollscope record --virtual navi21 -o "draws-$1M.rscap" -- rollscope-scene --frames $(($1 * 1000)) >/dev/null
}

window() {
  make_draws 1
  input timed-5M.rscap benchmark_inputs timed 5000000
  input timed-100M.rscap benchmark_inputs timed 100000000
  for pane in overview timeline events; do
    benchmark_window draws-1M.rscap $pane Opaque
    benchmark_window timed-5M.rscap $pane "pass 7"
    benchmark_window timed-100M.rscap $pane "pass 7"
  done
}

startup() {
  input frame.gfx9.pm4 cat "$corpus/pm4/openarena-zink.gfx9.pm4"
  echo "one frame, against /bin/true: $(runs=20 versus "rollscope report frame.gfx9.pm4" /bin/true)"
}

# tenfold ARGS...: runs rollscope with SIZE in its arguments as 1 and as 10.
tenfold() {
  local small=(rollscope "${@//SIZE/1}") large=(rollscope "${@//SIZE/10}")
  echo "$*: $(rounds=2 versus "${large[*]}" "${small[*]}"); $(peak_mib "${large[@]}") MiB against $(peak_mib "${small[@]}")"
}

# The small inputs are large enough that start-up does not flatter the ratio.
make_sized() {
  make_pm4 "x$1.gfx10.3.pm4" $(($1 * 40))
  input "x$1.gfx10.3.pm4.zst" zstd -qc "x$1.gfx10.3.pm4"
  input "x$1.gfx9.txt" repeat $(($1 * 60)) "$root/resources/samples/example-starved.gfx9.txt"
  input "x$1.gfx10.3.dump" repeat $(($1 * 60)) "$corpus/pm4-dumps/radeonsi-ib.mesa25.gfx10.3.txt"
  input "x$1.rscap" benchmark_inputs frames $(($1 * 400)) "$corpus/pm4/openarena-zink.gfx9.pm4"
  input "x$1.timed.rscap" benchmark_inputs timed $(($1 * 2000000))
  input "x$1.att" repeat $(($1 * 10)) "$corpus/sqtt/gfx1200/gemm1024_k2_se0.att"
  input "x$1.rgp" benchmark_inputs rgp "x$1.att"
}

# each_command FUNCTION: calls it with the arguments of every reader and export.
each_command() {
  for file in gfx10.3.pm4 gfx10.3.pm4.zst gfx9.txt gfx10.3.dump rscap timed.rscap att rgp; do
    "$1" report xSIZE.$file
  done
  "$1" diff xSIZE.rscap xSIZE.rscap
  "$1" diff xSIZE.rscap xSIZE.gfx10.3.pm4
  for format in rscap csv perfetto html; do
    "$1" export xSIZE.rscap --to $format -o /dev/null
  done
  "$1" export xSIZE.rscap --to csv --table rolls -o /dev/null
  "$1" export xSIZE.att --to csv --table waves -o /dev/null
}

scaling() {
  make_sized 1
  make_sized 10
  each_command tenfold
  tenfold diff xSIZE.timed.rscap xSIZE.timed.rscap
  make_draws 1
  make_draws 10
  tenfold report draws-SIZEM.rscap
  tenfold diff draws-SIZEM.rscap draws-SIZEM.rscap
  for format in rscap csv perfetto html; do
    tenfold export draws-SIZEM.rscap --to $format -o /dev/null
  done
}

against_baseline() { echo "${*//SIZE/1}: $(versus "rollscope ${*//SIZE/1}" "$ROLLSCOPE_BASELINE ${*//SIZE/1}")"; }

baseline() {
  : "${ROLLSCOPE_BASELINE:?must be the full path of the rollscope to compare with}"
  make_sized 1
  make_traces
  input frame.gfx9.pm4 cat "$corpus/pm4/openarena-zink.gfx9.pm4"
  each_command against_baseline
  against_baseline report instructions.att
  against_baseline report waves.att
  runs=20 against_baseline report frame.gfx9.pm4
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

(($# > 0)) || set -- pm4 traces timed window startup scaling micro
for name; do
  case $name in
    pm4 | traces | timed | window | startup | scaling | huge | micro | baseline) "$name" ;;
    *) echo "there is no benchmark '$name'" >&2 && exit 2 ;;
  esac
done
