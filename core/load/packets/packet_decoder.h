// Builds a block's events and rolls from packets.
#pragma once

#include <array>
#include <string>
#include <unordered_map>

#include "core/load/packets/barrier_spans.h"
#include "core/load/packets/draw_traits.h"
#include "core/load/packets/frame_decoder.h"
#include "core/load/packets/marker_tracker.h"

namespace rollscope {

// Turns packets into events and rolls, by the stream rule of docs/context-rolls.md. State carries over
// from one batch to the next.
class PacketDecoder {
 public:
  PacketDecoder(Family family, rscap::TableBuilder& tables);

  // Fills the block's `events`, `rolls`, `passes` and `parts`. Returns the number of words that were whole packets.
  std::size_t decode(const rscap::Batch& batch, Block& block);

  void startFrame();

  // After a gap in the stream, no register's value can be trusted.
  void forgetState();

  // How many INDIRECT_BUFFER packets pointed at words that the stream does not hold.
  std::uint64_t missingBuffers() const { return missing_buffers_; }

 private:
  struct Annotations {
    std::optional<std::uint32_t> cycles;
    bool size_unknown = false;
  };
  struct KeyHash : std::hash<std::u16string_view> {
    using is_transparent = void;
  };

  void takeOther(const pm4::Packet& packet, Block& block);
  void takeWait(const pm4::Packet& packet, Block& block);
  void addDraw(const pm4::Packet& packet, Block& block);
  void addDispatch(const pm4::Packet& packet, Block& block);
  void addEvent(EventKind kind, std::uint16_t flags, const pm4::Packet& packet, std::array<std::uint32_t, 3> size,
                Block& block);
  std::uint32_t internChanges(std::u16string_view key, StateMask changed_states, bool unnamed, RollColumns& rolls);

  const RegisterTable& registers_;
  rscap::TableBuilder& tables_;
  bool has_pipeline_waits_;
  StateMask pass_states_;
  StateMask other_state_;
  pm4::ContextState state_;
  DrawTraitsTracker tracker_;
  DrawTraits traits_;
  MarkerTracker markers_;
  FrameDecoder frame_;
  std::array<StringId, 256> packet_names_{};
  std::unordered_map<std::u16string, std::uint32_t, KeyHash, std::equal_to<>> set_ids_;
  Annotations annotations_;
  std::vector<BarrierSpan> barrier_spans_;  // those still ahead, the nearest last
  std::uint64_t missing_buffers_ = 0;
  bool tracker_stale_ = true;
  bool after_idle_ = false;
  bool in_barrier_ = false;
  bool starts_pass_ = true;
};

}  // namespace rollscope
