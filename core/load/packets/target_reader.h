// Reads from the registers in force which targets are bound, and what a draw does with them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/hardware/registers.h"
#include "core/model/frame_parts.h"

namespace rollscope {

// Fields move between families, so they are found by name. An unknown register, and a field that the family lacks,
// read as 0.
class TargetReader {
 public:
  explicit TargetReader(Family family);

  // In order of slot. A placeholder is left out.
  void read(const pm4::ContextState& state, std::vector<Target>& targets) const;

  // With colour writes off, radeonsi binds a dummy over whatever address slot 0 last had.
  bool hasPlaceholder(const pm4::ContextState& state) const;

  DrawKind kindOf(const pm4::ContextState& state) const;
  bool runsFragmentShader(const pm4::ContextState& state) const;

  // The registers that read() depends on; those that the last two do; and those that hold a target's address.
  const std::vector<RegisterId>& targetRegisters() const { return target_registers_; }
  std::vector<RegisterId> kindRegisters() const;
  std::vector<RegisterId> addressRegisters() const { return {colour_.base.reg, depth_.base.reg}; }

 private:
  struct Bits {
    RegisterId reg = 0;
    RegisterId stride = 0;  // from one colour slot to the next
    std::uint32_t mask = 0;

    std::uint32_t of(const pm4::ContextState& state, std::uint8_t slot = 0) const;
  };
  struct Surface {
    Bits base, base_high, format, width, height, mip, last_mip, layer, samples;
  };

  // '#' stands for a colour slot. With no `field`, the whole register.
  Bits find(std::string_view name, std::string_view field = {});
  Target readSurface(const Surface& surface, const pm4::ContextState& state, std::uint8_t slot) const;
  Target readColour(const pm4::ContextState& state, std::uint8_t slot) const;
  DrawKind driverKind(const pm4::ContextState& state) const;

  Family family_;
  std::vector<RegisterId> target_registers_;
  Surface colour_, depth_;
  Bits number_type_, swap_, tiling_, last_layer_, dcc_, cmask_, fmask_, stencil_, htile_, mode_;
  Bits target_mask_, shader_mask_, depth_control_, shader_control_, render_control_;
};

}  // namespace rollscope
