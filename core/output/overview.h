// What a report opens on: its frame by pass, and the findings that are most worth acting on.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/model/report.h"

namespace rollscope {

struct BarPart {
  std::string name;   // "Pass 3: Lighting", or "12 other passes"
  std::string value;  // "1.20 ms", "310 draws"
  double share = 0;
  std::optional<std::uint32_t> pass;  // absent for the others
  std::optional<EventIndex> first_event;
};

struct PassBar {
  std::string title;
  std::string basis;           // in words
  std::vector<BarPart> parts;  // the largest passes in their order, then the others as one
};

inline constexpr std::size_t kBarPasses = 7;

// It has no parts unless the frame has two passes or more.
PassBar passBar(const Report& report);

inline constexpr std::size_t kLeadingFindings = 3;

// All findings: errors, then those that cost much, the costliest first, then the rest by severity.
std::vector<const Finding*> findingsByWorth(const Report& report);

}  // namespace rollscope
