#include "core/load/packets/target_reader.h"

#include <algorithm>
#include <bit>
#include <string>

namespace rollscope {
namespace {

constexpr std::uint8_t kColourSlots = 8;
constexpr std::uint32_t kRectangleList = 0x11;  // VGT_PRIMITIVE_TYPE, which no API offers

// Fields that lie at the same bits from gfx8 to gfx12.
enum DepthControl : std::uint32_t { kTestsStencil = 1, kTestsDepth = 2, kWritesDepth = 4, kAlwaysPasses = 7 << 4 };
enum RenderControl : std::uint32_t { kClearEnables = 3, kCompressDisables = 3 << 5 };
enum ShaderControl : std::uint32_t {
  kZExport = 1,
  kStencilAndMaskExports = 3 << 1 | 1 << 8,
  kZOrder = 3 << 4,
  kKills = 1 << 6,
  kRunsOnHierFail = 1 << 9,
  kRunsWithoutOutput = 1 << 10,
  kDepthBeforeShader = 1 << 12,
  kConservativeZ = 3 << 13,
};

}  // namespace

std::uint32_t TargetReader::Bits::of(const pm4::ContextState& state, std::uint8_t slot) const {
  return mask == 0 ? 0
                   : (static_cast<std::uint32_t>(state.value(reg + slot * stride)) & mask) >> std::countr_zero(mask);
}

TargetReader::Bits TargetReader::find(std::string_view name, std::string_view field) {
  const RegisterTable& table = RegisterTable::of(family_);
  const auto in_slot = [&](char slot) {
    std::string full(name);
    std::replace(full.begin(), full.end(), '#', slot);
    return table.find(full);
  };
  const auto first = in_slot('0');
  if (!first) {
    return {};
  }
  const bool per_slot = name.find('#') != std::string_view::npos;
  Bits bits{*first, static_cast<RegisterId>(per_slot ? in_slot('1').value() - *first : 0), field.empty() ? ~0U : 0};
  for (const RegisterField& each : table[*first].fields) {
    bits.mask |= each.name == field ? each.mask : 0;
  }
  for (int slot = 0; slot < (per_slot ? kColourSlots : 1); ++slot) {
    target_registers_.push_back(bits.reg + slot * bits.stride);
  }
  return bits;
}

TargetReader::TargetReader(Family family) : family_(family) {
  target_mask_ = find("CB_TARGET_MASK");
  shader_mask_ = find("CB_SHADER_MASK");
  depth_control_ = find("DB_DEPTH_CONTROL");
  shader_control_ = find("DB_SHADER_CONTROL");
  render_control_ = find("DB_RENDER_CONTROL");
  target_registers_.clear();  // those five describe no target

  const bool gfx8 = family == Family::kGfx8;
  const bool gfx9 = family == Family::kGfx9;
  const bool gfx12 = family >= Family::kGfx12;
  const bool from_gfx11 = family >= Family::kGfx11;
  colour_ = {.base = find("CB_COLOR#_BASE"),
             .base_high = find("CB_COLOR#_BASE_EXT", "BASE_256B"),
             .format = find("CB_COLOR#_INFO", "FORMAT"),
             .width = gfx8 ? find("CB_COLOR#_PITCH", "TILE_MAX") : find("CB_COLOR#_ATTRIB2", "MIP0_WIDTH"),
             .height = gfx8 ? find("CB_COLOR#_SLICE", "TILE_MAX") : find("CB_COLOR#_ATTRIB2", "MIP0_HEIGHT"),
             .mip = find(gfx12 ? "CB_COLOR#_VIEW2" : "CB_COLOR#_VIEW", "MIP_LEVEL"),
             .last_mip = find(gfx12 ? "CB_COLOR#_ATTRIB3" : "CB_COLOR#_ATTRIB2", "MAX_MIP"),
             .layer = find("CB_COLOR#_VIEW", "SLICE_START"),
             .samples = find("CB_COLOR#_ATTRIB", from_gfx11 ? "NUM_FRAGMENTS" : "NUM_SAMPLES")};
  const char* const layout = gfx8 || gfx9 ? "CB_COLOR#_ATTRIB" : "CB_COLOR#_ATTRIB3";
  tiling_ = find(layout, gfx8 ? "TILE_MODE_INDEX" : "COLOR_SW_MODE");
  last_layer_ = find(layout, "MIP0_DEPTH");
  number_type_ = find("CB_COLOR#_INFO", "NUMBER_TYPE");
  swap_ = find("CB_COLOR#_INFO", "COMP_SWAP");
  dcc_ = from_gfx11 ? find("CB_COLOR#_FDCC_CONTROL", "FDCC_ENABLE") : find("CB_COLOR#_INFO", "DCC_ENABLE");
  cmask_ = find("CB_COLOR#_INFO", "FAST_CLEAR");
  fmask_ = find("CB_COLOR#_INFO", "COMPRESSION");
  mode_ = find("CB_COLOR_CONTROL", "MODE");

  const char* const size = gfx8 || gfx9 ? "DB_DEPTH_SIZE" : "DB_DEPTH_SIZE_XY";
  depth_ = {.base = find("DB_Z_READ_BASE"),
            .base_high = find("DB_Z_READ_BASE_HI", "BASE_HI"),
            .format = find("DB_Z_INFO", "FORMAT"),
            .width = find(size, gfx8 ? "PITCH_TILE_MAX" : "X_MAX"),
            .height = find(size, gfx8 ? "HEIGHT_TILE_MAX" : "Y_MAX"),
            .mip = find(gfx12 ? "DB_DEPTH_VIEW1" : "DB_DEPTH_VIEW", "MIPID"),
            .last_mip = find("DB_Z_INFO", "MAXMIP"),
            .layer = find("DB_DEPTH_VIEW", "SLICE_START"),
            .samples = find("DB_Z_INFO", "NUM_SAMPLES")};
  stencil_ = find("DB_STENCIL_INFO", "FORMAT");
  htile_ = gfx12 ? find("PA_SC_HIZ_INFO", "SURFACE_ENABLE") : find("DB_Z_INFO", "TILE_SURFACE_ENABLE");
}

std::vector<RegisterId> TargetReader::kindRegisters() const {
  return {mode_.reg, target_mask_.reg, shader_mask_.reg, depth_control_.reg, shader_control_.reg, render_control_.reg};
}

Target TargetReader::readSurface(const Surface& surface, const pm4::ContextState& state, std::uint8_t slot) const {
  const auto get = [&](const Bits& bits) { return bits.of(state, slot); };
  Target target{.address = std::uint64_t{get(surface.base_high)} << 40 | std::uint64_t{get(surface.base)} << 8,
                .width = get(surface.width) + 1,
                .height = get(surface.height) + 1,
                .layer = get(surface.layer),
                .slot = slot,
                .format = static_cast<std::uint8_t>(get(surface.format)),
                .samples = static_cast<std::uint8_t>(1 << get(surface.samples)),
                .mip = static_cast<std::uint8_t>(get(surface.mip)),
                .has_mips_or_layers = get(surface.last_mip) > 0};
  if (family_ == Family::kGfx8) {
    // In tiles of 8 by 8; a colour target gives its area in place of its height.
    target.height = 8 * (target.isDepth() ? target.height : target.height / target.width);
    target.width *= 8;
  }
  target.width = std::max(target.width >> target.mip, 1U);
  target.height = std::max(target.height >> target.mip, 1U);
  return target;
}

Target TargetReader::readColour(const pm4::ContextState& state, std::uint8_t slot) const {
  constexpr std::uint32_t kGfx8Linear = 8;
  const auto get = [&](const Bits& bits) { return bits.of(state, slot); };
  Target target = readSurface(colour_, state, slot);
  target.number_type = get(number_type_);
  target.swap = get(swap_);
  target.linear = get(tiling_) == (family_ == Family::kGfx8 ? kGfx8Linear : 0);
  target.has_mips_or_layers |= get(last_layer_) > 0;
  if (family_ < Family::kGfx12) {
    target.compression = get(dcc_) * kDcc | get(cmask_) * kCmask | get(fmask_) * kFmask;
  }
  return target;
}

bool TargetReader::hasPlaceholder(const pm4::ContextState& state) const {
  constexpr std::uint32_t kColour32 = 4, kFloat = 7;
  return colour_.format.of(state) == kColour32 && number_type_.of(state) == kFloat &&
         state.value(mode_.reg) != pm4::kUnknownValue && mode_.of(state) == 0;
}

void TargetReader::read(const pm4::ContextState& state, std::vector<Target>& targets) const {
  targets.clear();
  for (std::uint8_t slot = hasPlaceholder(state) ? 1 : 0; slot < kColourSlots; ++slot) {
    if (colour_.format.of(state, slot) != 0) {
      targets.push_back(readColour(state, slot));
    }
  }
  if (depth_.format.of(state) != 0 || stencil_.of(state) != 0) {
    Target& depth = targets.emplace_back(readSurface(depth_, state, Target::kDepthSlot));
    depth.stencil = stencil_.of(state) != 0;
    depth.compression = htile_.of(state) * (family_ >= Family::kGfx12 ? kHiZ : kHtile);
  }
}

DrawKind TargetReader::driverKind(const pm4::ContextState& state) const {
  const std::uint32_t mode = mode_.of(state);
  switch (mode) {
    case 2:
      return DrawKind::kEliminateFastClear;
    case 3:
      return family_ >= Family::kGfx11 ? DrawKind::kDccDecompress : DrawKind::kResolve;
    case 5:
      return DrawKind::kFmaskDecompress;
    case 6:
      return DrawKind::kDccDecompress;
    default:
      break;
  }
  const std::uint32_t render = render_control_.of(state);
  if ((render & kClearEnables) != 0) {
    return DrawKind::kDepthFastClear;
  }
  if (mode != 0 && target_mask_.of(state) != 0) {
    return DrawKind::kColourRectangle;
  }
  const bool tests = (depth_control_.of(state) & (kTestsDepth | kTestsStencil)) != 0;
  return (render & kCompressDisables) != 0 && !tests ? DrawKind::kDepthDecompress : DrawKind::kDepthRectangle;
}

DrawKind TargetReader::kindOf(const pm4::ContextState& state) const {
  if (state.topology() == kRectangleList) {
    return driverKind(state);
  }
  const std::uint32_t depth = depth_control_.of(state);
  const std::uint32_t shader = shader_control_.of(state);
  if ((depth & kTestsDepth) == 0) {
    return DrawKind::kNoDepthTest;
  }
  if ((shader & kDepthBeforeShader) != 0 || state.value(shader_control_.reg) == pm4::kUnknownValue) {
    return DrawKind::kEarlyDepth;
  }
  const bool late = (shader & kZOrder) == 0;
  if (!late && (shader & (kZExport | kConservativeZ)) != kZExport) {
    return (shader & kKills) != 0 && (depth & kWritesDepth) != 0 ? DrawKind::kDiscards : DrawKind::kEarlyDepth;
  }
  // A test that rejects nothing loses nothing by being late.
  if ((depth & kAlwaysPasses) == kAlwaysPasses) {
    return DrawKind::kNoDepthTest;
  }
  if (!late) {
    return DrawKind::kExportsDepth;
  }
  return (shader & kRunsOnHierFail) != 0 ? DrawKind::kLateForStores : DrawKind::kLateOtherwise;
}

bool TargetReader::runsFragmentShader(const pm4::ContextState& state) const {
  return state.value(shader_mask_.reg) != 0 ||
         (shader_control_.of(state) & (kZExport | kStencilAndMaskExports | kKills | kRunsWithoutOutput)) != 0;
}

}  // namespace rollscope
