// Register values, decoded on demand from a block's packets. The cost follows the block's size.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/hardware/api_calls.h"
#include "core/hardware/registers.h"
#include "core/model/capture.h"

namespace rollscope {

using DrawVisitor =
    std::function<bool(std::size_t row, const std::vector<pm4::RegisterWrite>& writes, const pm4::ContextState& state)>;

// Visits each draw with the writes since the previous one, until `visit` gives false.
void forEachDrawState(const Block& block, const DrawVisitor& visit);

struct FieldValue {
  std::string name;  // empty for a register that is one value
  StateId state = 0;
  std::string before;
  std::string after;
  bool changed = false;
};

struct RegisterDetail {
  std::string name;
  pm4::RegisterWrite values;
  std::vector<FieldValue> fields;
};

// The registers written before the draw in `row`, those that changed first.
std::vector<RegisterDetail> rollDetail(const Block& block, std::size_t row, Family family);

// Every register whose value is known at the draw in `row`, or that was written just before it.
std::vector<RegisterDetail> stateInForce(const Block& block, std::size_t row, Family family);

inline constexpr const char* kRollsUnknown = "its rolls are unknown; record with --virtual GPU to get them";

// "depth bias", "cull mode and depth compare", "a, b, c and 4 more".
std::string describeStates(StateMask states, std::size_t at_most = 3);
// The same, but as the calls that set them where the program's API is not Vulkan.
std::string describeChange(Api api, const StateChange& change, std::size_t at_most = 3);

// Whether two pipelines are known to have one pixel shader, from the names that DXVK gives.
bool sharePixelShader(const Names& names, PipelineId a, PipelineId b);

}  // namespace rollscope
