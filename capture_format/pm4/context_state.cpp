#include "capture_format/pm4/context_state.h"

#include <algorithm>

namespace rollscope::pm4 {
namespace {

constexpr std::uint32_t kPrimitiveTypeIndex = 0x242;  // VGT_PRIMITIVE_TYPE among the uconfig registers
constexpr std::uint32_t kContextBaseWords = kContextBaseBytes / 4;

// Old gfx8 firmware has no LOAD_CONTEXT_REG_INDEX, so drivers copy to the register instead.
bool copiesToContext(const Packet& packet) {
  return bitsOf(packet.word(0), 11, 8) == 0 && packet.word(3) - kContextBaseWords < kContextRegisters;
}

}  // namespace

ContextState::ContextState() {
  now_.fill(kUnknownValue);
  at_draw_.fill(kUnknownValue);
}

void ContextState::applyRare(const Packet& packet) {
  switch (packet.opcode) {
    case Opcode::kNumInstances:
      instances_ = packet.word(0);
      break;
    case Opcode::kSetUconfigReg:
    case Opcode::kSetUconfigRegIndex:
      if (const std::uint32_t place = kPrimitiveTypeIndex - (packet.word(0) & 0xFFFF);
          place + std::uint64_t{1} < packet.body.size()) {
        topology_ = bitsOf(packet.body[place + 1], 5, 0);
      }
      break;
    case Opcode::kCopyData:
      if (copiesToContext(packet)) {
        gap_.has_context_packet = true;
        const bool two_words = bitsOf(packet.word(0), 16, 16) != 0;
        forget(packet.word(3) - kContextBaseWords, two_words ? 2 : 1);
      }
      break;
    default:
      if (roleOf(packet.opcode) == Role::kContext) {
        applyContextPacket(packet);
      }
  }
}

void ContextState::applyContextPacket(const Packet& packet) {
  gap_.has_context_packet = true;
  const Words body = packet.body;
  switch (packet.opcode) {
    case Opcode::kClearState:
      gap_.clears_state = true;
      now_.fill(kUnknownValue);
      at_draw_.fill(kUnknownValue);
      break;
    case Opcode::kSetContextRegPairs:
      for (std::size_t i = 0; i + 1 < body.size(); i += 2) {
        set(body[i] & 0xFFFF, body[i + 1]);
      }
      break;
    case Opcode::kSetContextRegPairsPacked:
      for (std::size_t i = 1; i + 2 < body.size(); i += 3) {
        set(body[i] & 0xFFFF, body[i + 1]);
        set(body[i] >> 16, body[i + 2]);
      }
      break;
    case Opcode::kContextRegRmw: {
      const std::uint32_t reg = packet.word(0) & 0xFFFF;
      const std::uint32_t mask = packet.word(1);
      const RegisterValue old = reg < kContextRegisters ? now_[reg] : kUnknownValue;
      const bool known = old != kUnknownValue || mask == ~0U;
      set(reg, known ? (static_cast<std::uint32_t>(old) & ~mask) | (packet.word(2) & mask) : kUnknownValue);
      break;
    }
    case Opcode::kLoadContextReg:
    case Opcode::kLoadContextRegIndex:
      for (std::size_t i = 2; i + 1 < body.size(); i += 2) {
        forget(body[i] & 0xFFFF, body[i + 1] & 0x3FFF);
      }
      break;
    default:
      setRun(packet);
  }
}

void ContextState::forget(std::uint32_t first, std::uint32_t count) {
  gap_.changes_unnamed |= first + count > kContextRegisters;
  for (std::uint32_t reg = first; reg < std::min(first + count, kContextRegisters); ++reg) {
    set(reg, kUnknownValue);
  }
}

Gap ContextState::closeGap() {
  const Gap closed = gap_;
  written_.fill(0);
  gap_ = {.follows_draw = true};
  return closed;
}

void ContextState::replay(Words words) {
  forEachPacket(words, [this](const Packet& packet) {
    if (roleOf(packet.opcode) == Role::kDraw) {
      draw([](const RegisterWrite&) {});
    } else {
      apply(packet);
    }
  });
}

std::vector<std::uint32_t> ContextState::checkpoint() const {
  std::vector<std::uint32_t> words;
  appendPacket(words, Opcode::kNumInstances, {instances_});
  appendPacket(words, Opcode::kSetUconfigReg, {kPrimitiveTypeIndex, topology_});
  if (gap_.follows_draw) {
    std::vector<std::uint32_t> run;
    for (std::uint32_t reg = 0; reg < kContextRegisters; ++reg) {
      for (run = {reg}; reg < kContextRegisters && at_draw_[reg] != kUnknownValue; ++reg) {
        run.push_back(static_cast<std::uint32_t>(at_draw_[reg]));
      }
      if (run.size() > 1) {
        appendPacket(words, Opcode::kSetContextReg, run);
      }
    }
    appendPacket(words, Opcode::kDrawIndexAuto, {0, 0});
  }
  if (gap_.clears_state) {
    appendPacket(words, Opcode::kClearState, {0});
  }
  if (gap_.changes_unnamed) {
    appendPacket(words, Opcode::kSetContextReg, {0});
  }
  if (gap_.has_context_packet) {
    appendPacket(words, Opcode::kLoadContextRegIndex, {0, 0, 0, 0});  // rolls, and writes nothing
  }
  for (std::uint32_t reg = 0; reg < kContextRegisters; ++reg) {
    if ((written_[reg / 64] >> (reg % 64) & 1) == 0) {
      continue;
    }
    if (now_[reg] == kUnknownValue) {
      appendPacket(words, Opcode::kLoadContextRegIndex, {0, 0, reg, 1});
    } else {
      appendPacket(words, Opcode::kSetContextReg, {reg, static_cast<std::uint32_t>(now_[reg])});
    }
  }
  return words;
}

}  // namespace rollscope::pm4
