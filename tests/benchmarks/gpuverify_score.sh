#!/bin/sh
# Scores `record --check` on GPUVerify's kernels, as Dat3M (github.com/hernanponcedeleon/Dat3M, 30640123) has them in
# Vulkan SPIR-V. Prints each case that gets the wrong answer. Needs spirv-as, and the tests' kernel-runner.
# Usage: gpuverify_score.sh BUILD_FOLDER DAT3M_FOLDER
set -eu
build=$1
tests=$2/dartagnan/src/test
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Makes the assembly valid, and bakes in the workgroup's size, the sizes of shared arrays, and push constants of zero.
prepare() {
  awk -v size="$2" '
    /^; @Input/ && $5 ~ /^[0-9]+$/ { given[$3] = $5 }
    $1 == "OpMemoryModel" { model = $0; next }
    $1 == "OpCapability" && $2 == "Shader" { print "OpCapability VulkanMemoryModelDeviceScope" }
    $1 == "OpEntryPoint" { print model; $4 = "\"main\"" }
    $3 == "SpecId" && $4 == 0 { given[$2] = size }
    $3 == "SpecId" && $4 > 2 && !($2 in given) { given[$2] = 256 }
    $3 == "OpSpecConstant" && ($1 in given) { $5 = given[$1] }
    $3 == "OpTypePointer" && $4 == "PushConstant" { $4 = "Private"; pointee[$1] = $5 }
    $3 == "OpVariable" && $5 == "PushConstant" { print "%zeros = OpConstantNull " pointee[$4]; $5 = "Private %zeros" }
    !/ClspvReflection/ && !($3 == "OpExtInst" && $4 == "%void") { print }
  ' "$1"
}

sed -n 's/^ *{"\(.*\)", [0-9]*, \(PASS\|FAIL\)}.*/\1 \2/p' \
  "$tests/java/com/dat3m/dartagnan/spirv/vulkan/gpuverify/SpirvRacesTest.java" >"$work/cases"
right=0
while read -r name expected; do
  kernel=$tests/resources/spirv/vulkan/gpuverify/$name
  size=$(awk -F '[:,]' '/^; @Config/ { print $2 * $3 }' "$kernel")
  groups=$(awk -F '[:,]' '/^; @Config/ { print $4 + 0 }' "$kernel")
  prepare "$kernel" "$size" | spirv-as --target-env vulkan1.3 -o "$work/kernel.spv" -
  rm -f "$work/run.rscap"
  "$build/bin/rollscope" record --check -o "$work/run.rscap" -- "$build/test-bin/kernel-runner" 'fill a 0' 'fill b 0' \
    'barrier transfer compute' "dispatch $work/kernel.spv $groups a b" >/dev/null 2>&1 </dev/null || true
  status=0
  "$build/bin/rollscope" report "$work/run.rscap" --fail-on workgroup-race >/dev/null 2>&1 || status=$?
  case $expected$status in
    PASS0 | FAIL1) right=$((right + 1)) ;;
    *2) echo "not checked: $name" ;;
    PASS*) echo "false alarm: $name" ;;
    *) echo "missed: $name" ;;
  esac
done <"$work/cases"
echo "$right of $(wc -l <"$work/cases") right"
