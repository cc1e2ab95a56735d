// The unit in which a capture is loaded and analysed: columns of events, and the side tables that go with them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "capture_format/rscap/annotations.h"
#include "capture_format/rscap/records.h"
#include "capture_format/support/result.h"
#include "core/hardware/api_state.h"
#include "core/model/frame_parts.h"
#include "core/model/schedule.h"

namespace rollscope {

namespace hazards {
struct Execution;
}

using rscap::LabelId;
using rscap::PipelineId;
using rscap::StringId;
using rscap::valueAt;
using EventKind = rscap::CommandKind;

// What packets tell about a draw. These share the `flags` column with rscap::CommandFlag.
enum EventFlag : std::uint16_t {
  kRolled = 1 << 8,
  kRedundant = 1 << 9,        // it rolled, and nothing changed
  kAfterIdle = 1 << 10,       // a wait for idle lies between it and the previous draw
  kStartsPass = 1 << 11,      // no earlier draw may be moved after it, nor a later one before
  kOrderDependent = 1 << 12,  // its result depends on the order of draws
  kCyclesGiven = 1 << 13,
  kOutOfScope = 1 << 14,  // only in the copy of a block that a pass gets for a scope
};

// Which context registers were written before a draw, and which of them changed.
struct ChangeSet {
  std::vector<std::uint16_t> written;
  std::vector<std::uint16_t> changed;
  StateMask written_states = 0;
  StateMask changed_states = 0;

  // What a roll is blamed on: what changed or, if nothing did, what was rewritten.
  StateMask blamedStates() const { return changed_states != 0 ? changed_states : written_states; }
};

// What context state tells about a block's events.
struct RollColumns {
  std::vector<std::uint32_t> change_set;  // a row per event: an index into `sets`
  std::vector<ChangeSet> sets;            // sets[0] is empty

  // A row per event, or none.
  std::vector<std::uint64_t> state_key;  // equal for draws that could share a context
  std::vector<std::uint32_t> area;       // scissored target area in pixels; 0 if unknown
  std::vector<std::uint32_t> cycles;     // given by a listing where kCyclesGiven is set

  // Old and new values are decoded from these on demand (core/analysis/rolls/draw_state.h).
  SharedWords checkpoint;
  SharedWords packets;

  const ChangeSet& setOf(std::size_t row) const { return sets[change_set[row]]; }
};

// What the layer saw of one run of a command buffer, or why its record cannot be read.
struct ExecutionRecord {
  std::uint32_t first_row = 0;
  Result<std::shared_ptr<const hazards::Execution>> execution;
};

// The draws, dispatches and barriers of all or part of one frame. Immutable once loaded.
struct Block {
  std::uint32_t frame = 0;
  bool narrowed = false;  // some of its events may be kOutOfScope
  EventIndex first_event = 0;

  // `kind` and `flags` are always filled; read the other columns with valueAt(). `start_ns` and
  // `duration_ns` are measured. With packets, a barrier is a wait for idle, `first_word` is the
  // packet's offset, and `primitives` follows from the vertex count unless kCounted is set.
  rscap::Commands events;

  std::vector<rscap::Submit> submits;  // their `first_command` is a row
  std::vector<rscap::Range> ranges;    // and so are theirs
  std::vector<ExecutionRecord> executions;

  // What the program attached to the frame. Their text is valid UTF-8.
  std::vector<annotations::Plot> plots;
  std::vector<annotations::ResultCheck> result_checks;

  std::vector<RenderPass> passes;     // by row
  std::optional<FrameColumns> parts;  // absent without packets

  std::optional<RollColumns> rolls;          // absent if context state is unknown
  std::shared_ptr<const Schedule> observed;  // from a hardware trace; takes the stall model's place

  std::size_t size() const { return events.size(); }
  bool has(std::size_t row, std::uint16_t flag) const { return (events.flags[row] & flag) != 0; }
  // Whether a pass is to count the event. The others still hold their contexts and take their time.
  bool counts(std::size_t row) const { return !has(row, kOutOfScope); }
  bool isDraw(std::size_t row) const { return events.kind[row] == EventKind::kDraw; }
  bool isDriversDraw(std::size_t row) const { return parts && isDrivers(parts->draw_kind[row]); }
  const RenderPass* passOf(std::size_t row) const;  // null between passes
  bool isTimed(std::size_t row) const {
    return !events.start_ns.empty() && !has(row, rscap::kUntimed | rscap::kBadStamp);
  }
};

// "draw", "dispatch" or "barrier".
std::string_view kindName(EventKind kind);

}  // namespace rollscope
