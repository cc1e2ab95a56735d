#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/model/schedule.h"

namespace rollscope {

enum class Severity : std::uint8_t { kError, kWarning, kInfo };

std::string_view severityName(Severity severity);

// A named value, or a group or list of them, that the text, JSON and HTML reports all know how to show.
struct Fact {
  struct Group : std::vector<Fact> {
    using vector::vector;
  };
  struct List : std::vector<Fact> {  // its entries need no key
    using vector::vector;
  };
  using Unknown = std::monostate;

  std::string key;    // in JSON; empty to show it to people only
  std::string label;  // for people; empty to put it in JSON only
  std::variant<Unknown, bool, std::int64_t, double, std::string, Group, List> value;
};

inline constexpr std::size_t kMaxFindingEvents = 100;

struct Finding {
  std::string id;  // one of findingIds()
  Severity severity = Severity::kWarning;
  Basis basis = Basis::kExact;
  std::string title;    // a few words
  std::string message;  // the evidence
  std::string remedy;
  std::vector<EventIndex> events;  // where to look; at most kMaxFindingEvents
  Fact::Group details;             // more keys for its JSON object
};

// Every id that a finding can have, for --fail-on.
const std::vector<std::string_view>& findingIds();

}  // namespace rollscope
