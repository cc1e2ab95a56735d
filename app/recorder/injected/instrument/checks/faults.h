// The host's side of faults.glsl, whose table is at the start of a check's results.
#pragma once

#include "app/recorder/injected/instrument/checks/result_layout.h"
#include "capture_format/rscap/hazards.h"
#include "capture_format/spirv/memory_kinds.h"

namespace rollscope::spirv {

// A key holds the kind, the use, and the word of the instruction, so no module may be longer than this.
inline constexpr std::uint32_t kMostKeyedWords = 1 << 24;

inline std::uint32_t faultKey(hazards::FaultKind kind, const Module& module, const Instruction& instruction,
                              std::uint32_t use) {
  return static_cast<std::uint32_t>(kind) << 28 | use << 24 | module.offsetOf(instruction);
}

inline void readFaults(Words results, hazards::KernelCheckResult& record) {
  for (std::uint32_t at = 0; at < shadow::kFaultTableWords && results[at + shadow::kFaultKey] != 0;
       at += shadow::kFaultWords) {
    const Words entry = results.subspan(at);
    const std::uint32_t key = entry[shadow::kFaultKey];
    record.faults.push_back(
        {static_cast<hazards::FaultKind>(key >> 28),
         {key % kMostKeyedWords, key >> 24 & 15, entry[shadow::kFaultGroup] - 1, entry[shadow::kFaultThread]},
         entry[shadow::kFaultValue],
         entry[shadow::kFaultLimit],
         entry[shadow::kFaultCountInGroup] + entry[shadow::kFaultCountElsewhere],
         entry[shadow::kFaultCountInGroup]});
  }
}

}  // namespace rollscope::spirv
