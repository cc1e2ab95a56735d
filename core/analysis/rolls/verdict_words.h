// Puts the verdict on starvation into words.
#pragma once

#include <optional>

#include "core/analysis/rolls/stall_model.h"

namespace rollscope {

inline constexpr std::string_view kNeedsContextState = "context state, which `record --virtual GPU` gives";

// For a rule on rolls that was judged: in full, unless some draws came without their context state.
void coverRolls(const Rule& rule, Report& report);

// Writes the headline and explanation of `report.starvation`, and returns the finding of `rule` unless
// rolls are harmless. `work_given` says that a listing gave every draw's cycles.
std::optional<Finding> wordVerdict(const Capture& capture, const ModelSettings& settings, bool work_given,
                                   const Rule& rule, Report& report);

// "12.5 µs", or "0 ns to 12.5 µs" where the two runs differ.
std::string formatRange(Clock clock, std::int64_t light_cycles, std::int64_t heavy_cycles);
// Likewise, the time that a change would save.
std::string formatSaving(const Starvation& now, const WhatIf& what_if);

// As verdictName(), but for people: "at risk".
std::string_view verdictInWords(Verdict verdict);

}  // namespace rollscope
