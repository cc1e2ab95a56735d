// Works out from the registers in force what a draw covers, and whether it may be moved.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/hardware/registers.h"

namespace rollscope {

// What the registers in force say about a draw.
struct DrawTraits {
  std::uint64_t state_key = 0;
  std::uint32_t area = 0;  // pixels inside all scissors; 0 if unknown
  bool order_dependent = true;
  bool nearer_is_less = true;
};

// Keeps DrawTraits up to date at a cost that follows the registers that change.
class DrawTraitsTracker {
 public:
  explicit DrawTraitsTracker(Family family);

  void change(const pm4::RegisterWrite& write) {
    const std::uint8_t group = groups_[write.reg];
    sums_[group] += hashOf(write.reg, write.after) - hashOf(write.reg, write.before);
  }

  // Starts afresh from `state`, in place of change() calls.
  void reset(const pm4::ContextState& state);

  DrawTraits traits(const pm4::ContextState& state) const;

 private:
  // Drivers leave a switched-off feature's registers as they were. Stale values must not tell two
  // draws apart, so those registers are hashed in groups that count only while they are in use.
  enum Group : std::uint8_t { kAlways, kDepthBias, kStencil, kDepthBounds, kFirstInput };
  static constexpr std::size_t kInputs = 32;

  static std::uint64_t hashOf(RegisterId reg, pm4::RegisterValue value) {
    std::uint64_t mixed = (value + (std::uint64_t{reg} << 40) + 1) * 0x9E3779B97F4A7C15;
    mixed ^= mixed >> 32;
    return mixed * 0xD6E8FEB86659FD93;
  }

  std::uint64_t stateKey(const pm4::ContextState& state) const;
  std::uint32_t scissoredArea(const pm4::ContextState& state) const;
  bool dependsOnOrder(const pm4::ContextState& state) const;

  bool inclusive_scissors_;
  RegisterId depth_control_, mode_control_, input_control_, shader_control_, color_control_, render_control_,
      first_blend_;
  std::array<RegisterId, 4> scissors_{};  // top-left corners; the bottom-right one is the next register
  std::array<std::uint8_t, pm4::kContextRegisters> groups_{};
  std::array<std::uint64_t, kFirstInput + kInputs> sums_{};
};

// The points, lines or triangles that `vertices` make in a VGT_PRIMITIVE_TYPE; triangles if it is unknown.
std::uint32_t primitiveCount(std::uint32_t topology, std::uint32_t vertices);

}  // namespace rollscope
