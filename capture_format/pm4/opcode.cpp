#include "capture_format/pm4/opcode.h"

#include <utility>

namespace rollscope::pm4 {
namespace {

constexpr std::pair<Opcode, std::string_view> kOpcodeNames[] = {
    {Opcode::kNop, "NOP"},
    {Opcode::kSetBase, "SET_BASE"},
    {Opcode::kClearState, "CLEAR_STATE"},
    {Opcode::kIndexBufferSize, "INDEX_BUFFER_SIZE"},
    {Opcode::kDispatchDirect, "DISPATCH_DIRECT"},
    {Opcode::kDispatchIndirect, "DISPATCH_INDIRECT"},
    {Opcode::kAtomicMem, "ATOMIC_MEM"},
    {Opcode::kOcclusionQuery, "OCCLUSION_QUERY"},
    {Opcode::kSetPredication, "SET_PREDICATION"},
    {Opcode::kCondExec, "COND_EXEC"},
    {Opcode::kPredExec, "PRED_EXEC"},
    {Opcode::kDrawIndirect, "DRAW_INDIRECT"},
    {Opcode::kDrawIndexIndirect, "DRAW_INDEX_INDIRECT"},
    {Opcode::kIndexBase, "INDEX_BASE"},
    {Opcode::kDrawIndex2, "DRAW_INDEX_2"},
    {Opcode::kContextControl, "CONTEXT_CONTROL"},
    {Opcode::kIndexType, "INDEX_TYPE"},
    {Opcode::kDrawIndirectMulti, "DRAW_INDIRECT_MULTI"},
    {Opcode::kDrawIndexAuto, "DRAW_INDEX_AUTO"},
    {Opcode::kDrawIndexImmd, "DRAW_INDEX_IMMD"},
    {Opcode::kNumInstances, "NUM_INSTANCES"},
    {Opcode::kDrawIndexMultiAuto, "DRAW_INDEX_MULTI_AUTO"},
    {Opcode::kStrmoutBufferUpdate, "STRMOUT_BUFFER_UPDATE"},
    {Opcode::kDrawIndexOffset2, "DRAW_INDEX_OFFSET_2"},
    {Opcode::kWriteData, "WRITE_DATA"},
    {Opcode::kDrawIndexIndirectMulti, "DRAW_INDEX_INDIRECT_MULTI"},
    {Opcode::kMemSemaphore, "MEM_SEMAPHORE"},
    {Opcode::kWaitRegMem, "WAIT_REG_MEM"},
    {Opcode::kIndirectBuffer, "INDIRECT_BUFFER"},
    {Opcode::kCopyData, "COPY_DATA"},
    {Opcode::kCpDma, "CP_DMA"},
    {Opcode::kPfpSyncMe, "PFP_SYNC_ME"},
    {Opcode::kSurfaceSync, "SURFACE_SYNC"},
    {Opcode::kCondWrite, "COND_WRITE"},
    {Opcode::kEventWrite, "EVENT_WRITE"},
    {Opcode::kEventWriteEop, "EVENT_WRITE_EOP"},
    {Opcode::kEventWriteEos, "EVENT_WRITE_EOS"},
    {Opcode::kReleaseMem, "RELEASE_MEM"},
    {Opcode::kDispatchMeshIndirectMulti, "DISPATCH_MESH_INDIRECT_MULTI"},
    {Opcode::kDispatchTaskmeshGfx, "DISPATCH_TASKMESH_GFX"},
    {Opcode::kDispatchMeshDirect, "DISPATCH_MESH_DIRECT"},
    {Opcode::kDmaData, "DMA_DATA"},
    {Opcode::kContextRegRmw, "CONTEXT_REG_RMW"},
    {Opcode::kAcquireMem, "ACQUIRE_MEM"},
    {Opcode::kRewind, "REWIND"},
    {Opcode::kLoadUconfigReg, "LOAD_UCONFIG_REG"},
    {Opcode::kLoadShReg, "LOAD_SH_REG"},
    {Opcode::kLoadContextReg, "LOAD_CONTEXT_REG"},
    {Opcode::kLoadShRegIndex, "LOAD_SH_REG_INDEX"},
    {Opcode::kSetConfigReg, "SET_CONFIG_REG"},
    {Opcode::kSetContextReg, "SET_CONTEXT_REG"},
    {Opcode::kSetContextRegIndex, "SET_CONTEXT_REG_INDEX"},
    {Opcode::kSetShReg, "SET_SH_REG"},
    {Opcode::kSetShRegOffset, "SET_SH_REG_OFFSET"},
    {Opcode::kSetUconfigReg, "SET_UCONFIG_REG"},
    {Opcode::kSetUconfigRegIndex, "SET_UCONFIG_REG_INDEX"},
    {Opcode::kSetShRegIndex, "SET_SH_REG_INDEX"},
    {Opcode::kLoadContextRegIndex, "LOAD_CONTEXT_REG_INDEX"},
    {Opcode::kDispatchDirectInterleaved, "DISPATCH_DIRECT_INTERLEAVED"},
    {Opcode::kDispatchIndirectInterleaved, "DISPATCH_INDIRECT_INTERLEAVED"},
    {Opcode::kEventWriteZpass, "EVENT_WRITE_ZPASS"},
    {Opcode::kSetContextRegPairs, "SET_CONTEXT_REG_PAIRS"},
    {Opcode::kSetContextRegPairsPacked, "SET_CONTEXT_REG_PAIRS_PACKED"},
    {Opcode::kSetShRegPairs, "SET_SH_REG_PAIRS"},
    {Opcode::kSetShRegPairsPacked, "SET_SH_REG_PAIRS_PACKED"},
    {Opcode::kSetShRegPairsPackedN, "SET_SH_REG_PAIRS_PACKED_N"},
    {Opcode::kSetUconfigRegPairs, "SET_UCONFIG_REG_PAIRS"},
};

}  // namespace

std::string_view opcodeName(Opcode opcode) {
  for (const auto& [code, name] : kOpcodeNames) {
    if (code == opcode) {
      return name;
    }
  }
  return {};
}

std::optional<Opcode> findOpcode(std::string_view name) {
  for (const auto& [code, known] : kOpcodeNames) {
    if (known == name) {
      return code;
    }
  }
  return std::nullopt;
}

}  // namespace rollscope::pm4
