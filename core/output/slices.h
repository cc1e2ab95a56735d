// A capture's timeline as named intervals on named tracks, for the exports that draw one.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/analysis/rolls/capture_schedule.h"
#include "core/output/export.h"

namespace rollscope {

struct Slice {
  enum class Track : std::uint8_t {
    kFrames,
    kLabels,
    kStalls,
    kContext,
    kDispatches,
    kBarriers,
    kQueue,
    kSubmits,
    kBankHeld
  };

  Track track = Track::kFrames;
  std::uint32_t number = 0;  // the bank, the queue or the label's depth
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  std::string_view name;
  Basis basis = Basis::kModelled;
  const Block* block = nullptr;  // with `row`, the event that it stands for, if any
  std::size_t row = 0;
};

std::string trackName(const Capture& capture, Slice::Track track, std::uint32_t number);

// Visits the slices block by block. Those of one track may overlap, and need not come in order of time.
class Slicer {
 public:
  using Visit = std::function<void(const Slice&)>;

  Slicer(const ExportOptions& options, Visit visit);
  ~Slicer();

  // A whole capture, or each of its parts in turn.
  void add(const Capture& capture, bool is_last = true);

 private:
  class SpanJoiner;

  Scope scope_;
  ScopeTest test_;
  PartScheduler parts_;
  Visit visit_;
  std::unique_ptr<SpanJoiner> joiner_;
  std::shared_ptr<const Schedule> last_schedule_;
};

}  // namespace rollscope
