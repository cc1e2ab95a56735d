#include <string_view>

#include "capture_format/sqtt/rdna_tables.h"
#include "capture_format/support/bytes.h"

namespace rollscope::sqtt {
namespace {

struct Layout {
  std::string_view prefix;  // the token's lowest bits, highest first
  RdnaKind kind;
  std::uint8_t length_bits;
  std::uint8_t delta_high = 0;  // 0 if it has no delta
  std::uint8_t delta_low = 0;
  std::uint8_t delta_bias = 0;
  std::uint8_t slot_shift = 0;
  std::uint8_t op_mask = 0;
  std::uint16_t op_base = 0;
};

using enum RdnaKind;

constexpr auto kGfx10Layouts = std::to_array<Layout>({
    {"0000", kTime, 4},           // NOP
    {"00000000", kPadding, 8},    // two, and mostly many more
    {"1000", kTime, 8, 7, 4, 4},  // TIME
    {"0000001", kTimestamp, 64},
    {"0010001", kHeader, 64},
    {"1010001", kMisc, 24, 15, 7},
    {"0110001", kSkipped, 64, 8, 7},  // UTIL_COUNTER
    {"01100", kWaveStart, 32, 6, 5},
    {"11100", kWaveStartLong, 48, 6, 5},
    {"00101", kTime, 20, 7, 5},  // WAVE_ALLOC
    {"10101", kWaveEnd, 20, 7, 5},
    {"1001", kRegister, 64, 6, 4},
    {"1110001", kInitiator, 64, 9, 7},
    {"01100001", kEvent, 24, 10, 8},
    {"11100001", kEventSync, 32, 10, 8},
    {"010", kInstruction, 20, 6, 4, 0, 8, 0x7F},              // INST
    {"011", kInstruction, 12, 5, 3, 0, 7, 0, kOpValu},        // VALU_INST
    {"1101", kInstruction, 12, 6, 4, 0, 7, 0, kOpImmediate},  // IMM_ONE
    {"00100", kImmediateMask, 24, 7, 5},
    {"10100", kWaveReady, 24, 7, 5},
    {"1110", kTime, 8, 5, 4},  // ALU_EXEC
    {"1111", kTime, 8, 5, 4},  // VMEM_EXEC
    {"0100001", kNewPc, 64, 10, 8},
    {"00110", kTime, 52, 7, 5},  // SHADER_DATA
    {"10110", kTime, 28, 7, 5},  // SHADER_DATA_SHORT
});

constexpr auto kGfx11Changes = std::to_array<Layout>({
    {"0000001", kTimestamp, 48}, {"0110001", kSkipped, 48, 8, 7},  // UTIL_COUNTER
});

constexpr auto kGfx12Changes = std::to_array<Layout>({
    {"0110001", kSkipped, 48, 8, 7},  // UTIL_COUNTER
    {"11100", kWaveStartLong, 40, 6, 5},
    {"00101", kTime, 24, 7, 5},                   // WAVE_ALLOC
    {"010", kInstruction, 20, 5, 3, 0, 7, 0xFF},  // INST
    {"0100001", kNewPc, 72, 10, 8},
    {"0110", kInvalid, 4},
    {"0000110", kSkipped, 56, 9, 7},  // SHADER_DATA
    {"1000110", kSkipped, 32, 9, 7},  // SHADER_DATA_SHORT
    {"1100110", kSkipped, 24, 9, 7},  // EXEC_POPCOUNT1
    {"010110", kSkipped, 48, 8, 6},   // EXEC_POPCOUNT3
});

RdnaRule ruleFor(const Layout& layout, unsigned first_byte) {
  RdnaRule rule{.kind = layout.kind,
                .length_bits = layout.length_bits,
                .slot_shift = layout.slot_shift,
                .op_mask = layout.op_mask,
                .op_base = layout.op_base};
  if (layout.delta_high > 7) {
    rule.late_delta = layout.delta_low | (layout.delta_high - layout.delta_low + 1) << 4;
  } else if (layout.delta_high != 0) {
    rule.delta = bitsOf(first_byte, layout.delta_high, layout.delta_low) + layout.delta_bias;
  }
  return rule;
}

void applyLayouts(std::span<const Layout> layouts, RdnaRules& rules) {
  for (const Layout& layout : layouts) {
    unsigned prefix = 0;
    for (const char digit : layout.prefix) {
      prefix = prefix << 1 | (digit == '1' ? 1 : 0);
    }
    for (unsigned byte = prefix; byte < rules.size(); byte += 1U << layout.prefix.size()) {
      rules[byte] = ruleFor(layout, byte);
    }
  }
}

}  // namespace

RdnaRules rdnaRules(Generation generation, bool keep_steps) {
  RdnaRules rules;
  applyLayouts(kGfx10Layouts, rules);
  if (generation == Generation::kGfx11) {
    applyLayouts(kGfx11Changes, rules);
  } else if (generation == Generation::kGfx12) {
    applyLayouts(kGfx12Changes, rules);
  }
  for (RdnaRule& rule : rules) {
    if (!keep_steps && (rule.kind == kWaveReady || rule.kind == kNewPc)) {
      rule.kind = rule.kind == kWaveReady ? kTime : kSkipped;
    }
  }
  return rules;
}

}  // namespace rollscope::sqtt
