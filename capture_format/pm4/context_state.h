// Follows the context registers through a packet stream: what each packet writes, and what that changes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "capture_format/pm4/packet.h"

namespace rollscope::pm4 {

// A context register's word index from the byte address 0x28000.
using RegisterId = std::uint16_t;
inline constexpr std::uint32_t kContextBaseBytes = 0x28000;
inline constexpr std::uint32_t kContextRegisters = 1024;

// A register's 32 bits, or kUnknownValue.
using RegisterValue = std::uint64_t;
inline constexpr RegisterValue kUnknownValue = RegisterValue{1} << 32;

// A write that repeats the current value still rolls the context, so "written" and "changed" are
// separate facts. An unknown value proves nothing, and counts as a change.
struct RegisterWrite {
  RegisterId reg = 0;
  RegisterValue before = kUnknownValue;
  RegisterValue after = kUnknownValue;

  bool changed() const { return before != after || after == kUnknownValue; }
  std::uint32_t changedBits() const {
    return ((before | after) & kUnknownValue) != 0 ? ~0U : static_cast<std::uint32_t>(before ^ after);
  }
  bool operator==(const RegisterWrite&) const = default;
};

// What lay between a draw and the draw before it.
struct Gap {
  bool follows_draw = false;
  bool has_context_packet = false;
  bool clears_state = false;
  bool changes_unnamed = false;  // a context packet that names no register, or one out of range

  bool rolls() const { return follows_draw && has_context_packet; }
};

// Follows the context registers through a stream, and tells at each draw what was written since the
// last one. Predication and COND_EXEC are ignored: a write that may happen is a write.
class ContextState {
 public:
  ContextState();

  // Takes any packet but a draw.
  void apply(const Packet& packet) {
    // Most packets are one of these two.
    if (packet.opcode == Opcode::kSetContextReg) {
      setRun(packet);
    } else if (packet.opcode != Opcode::kSetShReg) {
      applyRare(packet);
    }
  }

  // Call at a draw. Visits the registers written since the previous draw, in rising order.
  template <typename Visit>
  Gap draw(Visit&& visit) {
    for (std::size_t group = 0; group < written_.size(); ++group) {
      for (std::uint64_t bits = written_[group]; bits != 0; bits &= bits - 1) {
        const auto reg = static_cast<RegisterId>(group * 64 + std::countr_zero(bits));
        visit(RegisterWrite{reg, at_draw_[reg], now_[reg]});
        at_draw_[reg] = now_[reg];
      }
    }
    return closeGap();
  }

  // Takes a whole stream, draws included.
  void replay(Words words);

  // Packets whose replay() brings a new ContextState to this one, with the open gap.
  std::vector<std::uint32_t> checkpoint() const;

  RegisterValue value(RegisterId reg) const { return now_[reg]; }
  std::uint32_t instances() const { return instances_; }
  std::uint32_t topology() const { return topology_; }  // VGT_PRIMITIVE_TYPE; 0 until it is set

 private:
  void set(std::uint32_t reg, RegisterValue value) {
    if (reg < kContextRegisters) [[likely]] {
      now_[reg] = value;
      written_[reg / 64] |= std::uint64_t{1} << (reg % 64);
    } else {
      gap_.changes_unnamed = true;
    }
  }

  void setRun(const Packet& packet) {
    gap_.has_context_packet = true;
    gap_.changes_unnamed |= packet.body.size() < 2;
    const std::uint32_t first = packet.word(0) & 0xFFFF;
    for (std::uint32_t i = 1; i < packet.body.size(); ++i) {
      set(first + i - 1, packet.body[i]);
    }
  }

  void applyRare(const Packet& packet);
  void applyContextPacket(const Packet& packet);
  void forget(std::uint32_t first, std::uint32_t count);
  Gap closeGap();

  std::array<RegisterValue, kContextRegisters> now_;
  std::array<RegisterValue, kContextRegisters> at_draw_;
  std::array<std::uint64_t, kContextRegisters / 64> written_{};
  Gap gap_;
  std::uint32_t instances_ = 1;
  std::uint32_t topology_ = 0;
};

}  // namespace rollscope::pm4
