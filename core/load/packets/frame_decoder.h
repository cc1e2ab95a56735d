// Builds a block's passes, barriers and bound shaders, beside the PacketDecoder that builds its events.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/load/packets/barrier_reader.h"
#include "core/load/packets/shader_tracker.h"
#include "core/load/packets/target_reader.h"
#include "core/model/block.h"

namespace rollscope {

// At each draw it decodes again only what depends on a register that changed.
class FrameDecoder {
 public:
  explicit FrameDecoder(Family family);

  void startFrame() { in_pass_ = false; }
  void startBlock(Block& block);
  void closeBlock(Block& block);

  ShaderTracker& shaders() { return shaders_; }

  void takeWrite(const pm4::RegisterWrite& write) { stale_ |= effects_[write.reg] & (write.changed() ? kAll : kBound); }
  void takeOrdering(const pm4::Packet& packet) { actions_ |= barriers_.actionsOf(packet); }
  void takeOther(const pm4::Packet& packet) {
    if (packet.opcode == pm4::Opcode::kPfpSyncMe || packet.opcode == pm4::Opcode::kEventWrite) {
      takeOrdering(packet);
    } else if (packet.opcode >= pm4::Opcode::kSetShRegIndex) {
      shaders_.apply(packet);
    }
  }

  // Each is for the block's newest event.
  void addDraw(const pm4::ContextState& state, bool state_was_cleared, Block& block);
  void addDispatch(const pm4::Packet& packet, Block& block);

 private:
  // What a write calls for. kBound says that a target's address was written, whether or not it changed.
  enum Effect : std::uint8_t { kTargets = 1, kKind = 2, kShaders = 4, kBound = 8, kAll = 15 };

  bool keepsTargets(const pm4::ContextState& state) const;
  void closeGap(std::uint32_t row, FrameColumns& columns);
  void addRow(DrawKind kind, std::uint32_t shader_set, Block& block);
  std::uint32_t internShaders(FrameColumns& columns);

  TargetReader reader_;
  BarrierReader barriers_;
  ShaderTracker shaders_;
  std::array<std::uint8_t, pm4::kContextRegisters> effects_{};
  std::uint8_t stale_ = kAll;

  std::vector<Target> pass_targets_;
  std::vector<Target> now_bound_;
  bool in_pass_ = false;
  bool follows_own_draw_ = false;  // of the program's, with no dispatch since
  std::uint32_t actions_ = 0;      // of the open gap
  std::uint32_t topology_ = 0;
  DrawKind kind_ = DrawKind::kNoDepthTest;
  bool runs_fragments_ = true;

  std::uint32_t draw_shaders_ = 0;
  std::vector<BoundShader> found_;
  std::unordered_map<std::uint64_t, std::uint32_t> set_ids_;  // by a hash of their addresses
};

}  // namespace rollscope
