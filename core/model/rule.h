// What Rollscope looks for, and what it finds. Gates, `diff`, help and the window read only these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/fact.h"

namespace rollscope {

enum class Severity : std::uint8_t { kError, kWarning, kInfo };

std::string_view severityName(Severity severity);

// A constant beside the pass that judges it.
struct Rule {
  std::string_view id;
  std::string_view title;
  Severity severity = Severity::kWarning;
  std::string_view needs;         // what a capture must hold for it to be checked: "context state"
  bool means_wrong = false;       // the program's result cannot be trusted
  const Rule* implies = nullptr;  // a weaker rule, whose finding this one's takes the place of

  bool covers(const Rule& other) const { return this == &other || (implies != nullptr && implies->covers(other)); }
};

enum class Coverage : std::uint8_t { kUnchecked, kPartly, kChecked };

// "no", "partly" or "yes".
std::string_view coverageName(Coverage coverage);

// How much of a capture was searched for a rule's findings.
struct RuleStatus {
  const Rule* rule = nullptr;
  Coverage coverage = Coverage::kUnchecked;
  std::string reason;  // why not all of it, as a clause
};

inline constexpr std::size_t kMaxFindingEvents = 100;

// An instruction of a shader that takes part in a finding. What the shader does not tell is empty or zero.
struct SourceSite {
  std::size_t incident = 0;  // the two sides of a race share it
  std::string file;
  std::uint32_t line = 0;
  std::string text;  // of that line
  std::string variable;
  std::string access;                      // "read", "write", "atomic" or "barrier"
  std::string instruction;                 // "OpStore"
  std::uint32_t word = 0;                  // at which that starts in the SPIR-V
  std::optional<std::uint32_t> workgroup;  // of an invocation that did it
  std::optional<std::uint32_t> invocation;

  std::string place() const;  // "scan.comp:31", or "SPIR-V word 412 (OpStore)"
  std::string deed() const;   // "write of `sums` by invocation 3 of workgroup 0"
};

struct Finding {
  const Rule* rule = nullptr;
  std::vector<std::string> subjects;  // the pipelines or checks that it is about; none for the whole capture
  Basis basis = Basis::kExact;
  std::string title = std::string(rule->title);  // a few words
  std::string message;                           // the evidence
  std::string remedy;
  std::vector<EventIndex> events;       // where to look; at most kMaxFindingEvents
  Fact::Group details;                  // more keys for its JSON object
  std::optional<std::int64_t> cost_ns;  // what it adds to a frame by the model, where that is known
  std::vector<SourceSite> sites;

  std::string subject() const;  // all of them, with commas between
};

}  // namespace rollscope
