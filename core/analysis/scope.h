// The part of a capture that a report, a table or an export is for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/scale.h"
#include "core/model/event_times.h"

namespace rollscope {

// Each part that is set narrows it. It never changes how an event was decoded: a draw rolls, and stalls, as it did
// in the whole stream.
struct Scope {
  struct Frames {
    static constexpr std::uint32_t kToTheEnd = ~std::uint32_t{0};
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    bool operator==(const Frames&) const = default;
  };

  std::optional<Frames> frames;
  std::optional<timeline::TimeRange> time_ns;  // the events that touch it, as EventTimes places them
  std::optional<std::string> label;            // each label of that name or path, with all inside it
  std::optional<std::string> pipeline;
  std::optional<std::uint32_t> pass;

  // "frames 3-5, label 'Shadows'"; empty for the whole capture.
  std::string text() const;
  bool isWhole() const { return *this == Scope(); }
  bool holdsFrame(std::uint32_t frame) const { return !frames || (frames->first <= frame && frame <= frames->last); }
  bool operator==(const Scope&) const = default;
};

inline bool countsAny(const Block& block, std::size_t first_row, std::size_t end_row) {
  for (; block.narrowed && first_row < end_row && !block.counts(first_row); ++first_row) {
  }
  return !block.narrowed || first_row < end_row;
}

// Tells which events of one capture lie in a scope. The capture's names may grow between calls.
class ScopeTest {
 public:
  explicit ScopeTest(Scope scope) : scope_(std::move(scope)) {}

  // An entry for each row. `schedule` and `origin_ns` are as for eventTimes().
  std::vector<bool> rowsOf(const Names& names, const Block& block, const Schedule* schedule, std::int64_t origin_ns);
  // A copy with the other events marked kOutOfScope; none if the scope holds them all.
  std::optional<Block> narrow(const Names& names, const Block& block, const Schedule* schedule, std::int64_t origin_ns);

 private:
  void learnNames(const Names& names);

  Scope scope_;
  std::vector<bool> labels_{false};  // by id
  std::vector<bool> pipelines_{false};
};

}  // namespace rollscope
