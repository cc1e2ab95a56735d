// The opcodes of PM4 packets, their names, and what each means for context rolls.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rollscope::pm4 {

enum class Opcode : std::uint8_t {
  kNop = 0x10,
  kSetBase = 0x11,
  kClearState = 0x12,
  kIndexBufferSize = 0x13,
  kDispatchDirect = 0x15,
  kDispatchIndirect = 0x16,
  kAtomicMem = 0x1E,
  kOcclusionQuery = 0x1F,
  kSetPredication = 0x20,
  kCondExec = 0x22,
  kPredExec = 0x23,
  kDrawIndirect = 0x24,
  kDrawIndexIndirect = 0x25,
  kIndexBase = 0x26,
  kDrawIndex2 = 0x27,
  kContextControl = 0x28,
  kIndexType = 0x2A,
  kDrawIndirectMulti = 0x2C,
  kDrawIndexAuto = 0x2D,
  kDrawIndexImmd = 0x2E,
  kNumInstances = 0x2F,
  kDrawIndexMultiAuto = 0x30,
  kStrmoutBufferUpdate = 0x34,
  kDrawIndexOffset2 = 0x35,
  kWriteData = 0x37,
  kDrawIndexIndirectMulti = 0x38,
  kMemSemaphore = 0x39,
  kWaitRegMem = 0x3C,
  kIndirectBuffer = 0x3F,
  kCopyData = 0x40,
  kCpDma = 0x41,
  kPfpSyncMe = 0x42,
  kSurfaceSync = 0x43,
  kCondWrite = 0x45,
  kEventWrite = 0x46,
  kEventWriteEop = 0x47,
  kEventWriteEos = 0x48,
  kReleaseMem = 0x49,
  kDispatchMeshIndirectMulti = 0x4C,
  kDispatchTaskmeshGfx = 0x4D,
  kDispatchMeshDirect = 0x4E,
  kDmaData = 0x50,
  kContextRegRmw = 0x51,
  kAcquireMem = 0x58,
  kRewind = 0x59,
  kLoadUconfigReg = 0x5E,
  kLoadShReg = 0x5F,
  kLoadContextReg = 0x61,
  kLoadShRegIndex = 0x63,
  kSetConfigReg = 0x68,
  kSetContextReg = 0x69,
  kSetContextRegIndex = 0x6A,
  kSetShReg = 0x76,
  kSetShRegOffset = 0x77,
  kSetUconfigReg = 0x79,
  kSetUconfigRegIndex = 0x7A,
  kSetShRegIndex = 0x9B,
  kLoadContextRegIndex = 0x9F,
  kDispatchDirectInterleaved = 0xA7,
  kDispatchIndirectInterleaved = 0xA8,
  kEventWriteZpass = 0xB1,
  kSetContextRegPairs = 0xB8,
  kSetContextRegPairsPacked = 0xB9,
  kSetShRegPairs = 0xBA,
  kSetShRegPairsPacked = 0xBB,
  kSetShRegPairsPackedN = 0xBD,
  kSetUconfigRegPairs = 0xBE,
};

// AMD's name without its IT_ prefix, or empty for an opcode that is not listed above.
std::string_view opcodeName(Opcode opcode);
std::optional<Opcode> findOpcode(std::string_view name);

// What a packet means for context rolls.
enum class Role : std::uint8_t { kOther, kContext, kDraw, kDispatch };

constexpr Role roleOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::kClearState:
    case Opcode::kContextRegRmw:
    case Opcode::kLoadContextReg:
    case Opcode::kSetContextReg:
    case Opcode::kSetContextRegIndex:
    case Opcode::kLoadContextRegIndex:
    case Opcode::kSetContextRegPairs:
    case Opcode::kSetContextRegPairsPacked:
      return Role::kContext;
    case Opcode::kDrawIndirect:
    case Opcode::kDrawIndexIndirect:
    case Opcode::kDrawIndex2:
    case Opcode::kDrawIndirectMulti:
    case Opcode::kDrawIndexAuto:
    case Opcode::kDrawIndexImmd:
    case Opcode::kDrawIndexMultiAuto:
    case Opcode::kDrawIndexOffset2:
    case Opcode::kDrawIndexIndirectMulti:
    case Opcode::kDispatchMeshIndirectMulti:
    case Opcode::kDispatchTaskmeshGfx:
    case Opcode::kDispatchMeshDirect:
      return Role::kDraw;
    case Opcode::kDispatchDirect:
    case Opcode::kDispatchIndirect:
    case Opcode::kDispatchDirectInterleaved:
    case Opcode::kDispatchIndirectInterleaved:
      return Role::kDispatch;
    default:
      return Role::kOther;
  }
}

}  // namespace rollscope::pm4
