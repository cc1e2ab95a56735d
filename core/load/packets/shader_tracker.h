// Follows the few shader (SH) registers that say which shaders are bound, and what each takes.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/hardware/registers.h"
#include "core/model/frame_parts.h"

namespace rollscope {

class ShaderTracker {
 public:
  explicit ShaderTracker(Family family);

  // SET_SH_REG or its _INDEX form. Nearly all of them write user data, and cost one look-up.
  void setRun(const pm4::Packet& packet) {
    const std::uint32_t first = packet.word(0) % kRegisters;
    for (std::uint32_t reg = next_followed_[first]; reg + 1 < first + packet.body.size() && reg < kRegisters;
         reg = next_followed_[reg + 1]) {
      set(reg, packet.body[reg + 1 - first]);
    }
  }

  // Any other packet. All that write shader registers have opcodes from SET_SH_REG_INDEX on.
  void apply(const pm4::Packet& packet);

  void forget();

  // Whether a followed register has changed since the last call.
  bool takeChanged() { return std::exchange(changed_, false); }

  // The context registers that addDrawShaders() depends on.
  std::vector<RegisterId> contextRegisters() const { return {stages_, fragment_control_}; }

  // Each adds those whose registers were written.
  void addDrawShaders(const pm4::ContextState& state, bool with_fragment, std::vector<BoundShader>& shaders) const;
  void addComputeShader(std::uint32_t initiator, std::vector<BoundShader>& shaders) const;

 private:
  static constexpr std::uint32_t kRegisters = 1024;

  // A hardware stage's registers, as word indexes from 0xB000. RSRC2 follows RSRC1.
  struct Slot {
    std::uint16_t address;
    std::uint16_t resources;
  };
  static constexpr Slot kFragment{0x008, 0x00A}, kVertex{0x048, 0x04A}, kCompute{0x20C, 0x212};
  static constexpr Slot kExport{0x0C8, 0x0CA}, kLocal{0x148, 0x14A};  // before the geometry and hull stages of gfx8

  void set(std::uint32_t reg, std::uint32_t value) {
    if (reg < kRegisters && next_followed_[reg] == reg && values_[reg] != value) {
      values_[reg] = value;
      changed_ = true;
    }
  }

  // Null if the slot's registers were never written.
  BoundShader* add(Slot slot, ShaderStage stage, bool wave32, std::vector<BoundShader>& shaders) const;

  Family family_;
  RegisterId stages_, fragment_control_;
  Slot geometry_{}, hull_{};
  std::array<std::uint16_t, kRegisters + 1> next_followed_{};  // at or after each; kRegisters if there is none
  std::array<std::uint32_t, kRegisters> values_{};
  bool changed_ = false;
};

}  // namespace rollscope
