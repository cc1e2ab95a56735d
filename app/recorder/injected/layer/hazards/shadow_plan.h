#pragma once

#include "capture_format/rscap/hazards.h"
#include "capture_format/support/bytes.h"

namespace rollscope::hazards {

inline constexpr const char* kNoMemoryReason = "there was not enough GPU memory for the shadow";

// How one dispatch's shadow memory and results are laid out.
class ShadowPlan {
 public:
  // A dispatch that is not checked.
  explicit ShadowPlan(std::string reason) : unchecked_reason_(std::move(reason)) {}

  // `group_count` is zero if it is not known yet.
  ShadowPlan(const Commands& commands, const Dispatch& dispatch, std::uint32_t bytes_per_cell,
             std::uint64_t group_count, bool timed);

  // The dispatch still runs with its clocks, but has no shadow memory.
  void giveUp(std::string reason);

  std::uint64_t shadowBytes() const;
  std::uint64_t resultBytes() const;
  std::uint32_t regionCount() const { return regions_.size(); }
  std::uint32_t largestRegionCells() const;

  // The control block of shadow_layout.h. `first_group` is the number of the base workgroup.
  std::vector<std::uint32_t> controlBlock(std::uint64_t shadow_address, std::uint64_t results_address,
                                          std::uint32_t first_group) const;

  // For commands that have moved to a table of buffers in which their own start at `first_buffer`.
  void moveBuffers(std::uint32_t first_buffer);

  // `results` is empty if the dispatch has none.
  Check decode(Words results, double nanoseconds_per_tick) const;

 private:
  struct Cells {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct PlannedRegion {
    Region region;
    Cells cells;
  };

  void addRegion(const Commands& commands, const Dispatch& dispatch, std::vector<std::uint32_t> bindings);
  std::uint32_t sweepWord() const;
  std::uint32_t runsPerList() const;
  void decodeClocks(Words results, double nanoseconds_per_tick, Check& check) const;
  void decodeRegions(Words sweep, Check& check) const;

  std::string unchecked_reason_;
  std::uint32_t bytes_per_cell_ = 4;
  std::uint32_t timed_groups_ = 0;
  std::uint64_t cell_count_ = 0;
  std::vector<Cells> slots_;
  std::vector<PlannedRegion> regions_;
};

}  // namespace rollscope::hazards
