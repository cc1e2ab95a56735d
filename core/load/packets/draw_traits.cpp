#include "core/load/packets/draw_traits.h"

#include <algorithm>

namespace rollscope {
namespace {

// Fields that lie at the same bits from gfx8 to gfx12.
constexpr std::uint32_t kStencilEnable = 1 << 0, kDepthTestAndWrite = 3 << 1,
                        kDepthBoundsEnable = 1 << 3;   // DB_DEPTH_CONTROL
constexpr std::uint32_t kPolyOffsetEnables = 7 << 11;  // PA_SU_SC_MODE_CNTL
constexpr std::uint32_t kExecOnNoop = 1 << 10;         // DB_SHADER_CONTROL: the fragment shader writes memory
constexpr std::uint32_t kClearsOrCopies = 0x101F;      // DB_RENDER_CONTROL: a pass of the driver's own
constexpr std::uint32_t kBlendEnable = 1 << 30;        // CB_BLENDn_CONTROL
constexpr std::uint32_t kRopCopy = 0xCC;               // CB_COLOR_CONTROL
enum DepthCompare : std::uint32_t { kLess = 1, kLessOrEqual = 3, kGreater = 4, kGreaterOrEqual = 6 };

// An unknown register reads as 0, which for all of these is CLEAR_STATE's "off".
std::uint32_t bitsIn(const pm4::ContextState& state, RegisterId reg) {
  return static_cast<std::uint32_t>(state.value(reg));
}

}  // namespace

DrawTraitsTracker::DrawTraitsTracker(Family family) : inclusive_scissors_(family >= Family::kGfx12) {
  const RegisterTable& table = RegisterTable::of(family);
  const auto id = [&](std::string_view name) { return table.find(name).value(); };
  depth_control_ = id("DB_DEPTH_CONTROL");
  mode_control_ = id("PA_SU_SC_MODE_CNTL");
  input_control_ = id("SPI_PS_IN_CONTROL");
  shader_control_ = id("DB_SHADER_CONTROL");
  color_control_ = id("CB_COLOR_CONTROL");
  render_control_ = id("DB_RENDER_CONTROL");
  first_blend_ = id("CB_BLEND0_CONTROL");
  scissors_ = {id("PA_SC_SCREEN_SCISSOR_TL"), id("PA_SC_WINDOW_SCISSOR_TL"), id("PA_SC_GENERIC_SCISSOR_TL"),
               id("PA_SC_VPORT_SCISSOR_0_TL")};

  const std::pair<StateMask, Group> switchable[] = {
      {stateMask("depthBias"), kDepthBias},
      {stateMask("depthBounds"), kDepthBounds},
      {stateMask("stencilOp") | stateMask("stencilReference") | stateMask("stencilCompareMask") |
           stateMask("stencilWriteMask"),
       kStencil}};
  for (RegisterId reg = 0; reg < pm4::kContextRegisters; ++reg) {
    for (const auto& [states, group] : switchable) {
      groups_[reg] = (table[reg].states & ~states) == 0 ? static_cast<std::uint8_t>(group) : groups_[reg];
    }
  }
  // From gfx12 the number of inputs in use is not in a context register.
  const RegisterId first_input = id("SPI_PS_INPUT_CNTL_0");
  for (std::size_t input = 0; input < kInputs && family < Family::kGfx12; ++input) {
    groups_[first_input + input] = kFirstInput + input;
  }
}

void DrawTraitsTracker::reset(const pm4::ContextState& state) {
  sums_.fill(0);
  for (RegisterId reg = 0; reg < pm4::kContextRegisters; ++reg) {
    change({reg, pm4::kUnknownValue, state.value(reg)});
  }
}

DrawTraits DrawTraitsTracker::traits(const pm4::ContextState& state) const {
  return {stateKey(state), scissoredArea(state), dependsOnOrder(state),
          bitsOf(bitsIn(state, depth_control_), 6, 4) < kGreater};
}

std::uint64_t DrawTraitsTracker::stateKey(const pm4::ContextState& state) const {
  const auto sum_if = [&](RegisterId reg, std::uint32_t enable, Group group) {
    return state.value(reg) == pm4::kUnknownValue || (state.value(reg) & enable) != 0 ? sums_[group] : 0;
  };
  std::uint64_t key = sums_[kAlways] + sum_if(mode_control_, kPolyOffsetEnables, kDepthBias) +
                      sum_if(depth_control_, kStencilEnable, kStencil) +
                      sum_if(depth_control_, kDepthBoundsEnable, kDepthBounds);
  const bool known = state.value(input_control_) != pm4::kUnknownValue;
  const std::size_t inputs =
      known ? std::min<std::size_t>(bitsOf(bitsIn(state, input_control_), 5, 0), kInputs) : kInputs;
  for (std::size_t input = 0; input < inputs; ++input) {
    key += sums_[kFirstInput + input];
  }
  return key;
}

std::uint32_t DrawTraitsTracker::scissoredArea(const pm4::ContextState& state) const {
  // A scissor as large as the hardware allows says nothing about the target.
  constexpr std::int64_t kUnbounded = 16383;
  std::int64_t left = 0, top = 0, right = kUnbounded, bottom = kUnbounded;
  for (const RegisterId corner : scissors_) {
    left = std::max<std::int64_t>(left, bitsOf(bitsIn(state, corner), 14, 0));
    top = std::max<std::int64_t>(top, bitsOf(bitsIn(state, corner), 30, 16));
    if (state.value(corner + 1) != pm4::kUnknownValue) {
      right = std::min<std::int64_t>(right, bitsOf(bitsIn(state, corner + 1), 15, 0));
      bottom = std::min<std::int64_t>(bottom, bitsOf(bitsIn(state, corner + 1), 31, 16));
    }
  }
  if (right == kUnbounded && bottom == kUnbounded) {
    return 0;
  }
  const std::int64_t edge = inclusive_scissors_ ? 1 : 0;
  const std::int64_t area =
      std::max<std::int64_t>(right + edge - left, 0) * std::max<std::int64_t>(bottom + edge - top, 0);
  return static_cast<std::uint32_t>(std::max<std::int64_t>(area, 1));
}

bool DrawTraitsTracker::dependsOnOrder(const pm4::ContextState& state) const {
  const std::uint32_t depth = bitsIn(state, depth_control_);
  const std::uint32_t compare = bitsOf(depth, 6, 4);
  const bool nearest_wins =
      (depth & kDepthTestAndWrite) == kDepthTestAndWrite &&
      (compare == kLess || compare == kLessOrEqual || compare == kGreater || compare == kGreaterOrEqual);
  std::uint32_t blends = 0;
  for (RegisterId target = 0; target < 8; ++target) {
    blends |= bitsIn(state, first_blend_ + target) & kBlendEnable;
  }
  const bool logic_op =
      state.value(color_control_) != pm4::kUnknownValue && bitsOf(bitsIn(state, color_control_), 23, 16) != kRopCopy;
  return !nearest_wins || blends != 0 || logic_op || (depth & (kStencilEnable | kDepthBoundsEnable)) != 0 ||
         (bitsIn(state, shader_control_) & kExecOnNoop) != 0 || (bitsIn(state, render_control_) & kClearsOrCopies) != 0;
}

std::uint32_t primitiveCount(std::uint32_t topology, std::uint32_t vertices) {
  enum : std::uint32_t {
    kPoints = 1,
    kLines,
    kLineStrip,
    kTriangleFan = 5,
    kTriangleStrip,
    kQuads = 19,
    kQuadStrip,
    kPolygon
  };
  switch (topology) {
    case kPoints:
      return vertices;
    case kLines:
    case kQuads:
      return vertices / 2;
    case kLineStrip:
      return std::max(vertices, 1U) - 1;
    case kTriangleFan:
    case kTriangleStrip:
    case kQuadStrip:
    case kPolygon:
      return std::max(vertices, 2U) - 2;
    default:
      return vertices / 3;
  }
}

}  // namespace rollscope
