#include "core/load/packets/shader_tracker.h"

#include <initializer_list>

namespace rollscope {
namespace {

constexpr std::uint16_t shRegister(std::uint32_t byte_address) { return (byte_address - 0xB000) / 4; }

constexpr std::uint16_t kThreadCounts = shRegister(0xB81C);  // x, y and z
constexpr std::uint16_t kGfx12Inputs = shRegister(0xB0C4);
constexpr std::uint32_t kLdsUnit = 512;

// VGT_SHADER_STAGES_EN.
enum StageEnable : std::uint32_t {
  kHullOn = 1 << 2,
  kGeometryOn = 1 << 5,
  kNggOn = 1 << 13,
  kFastLaunch = 3 << 19,
  kHullWave32 = 1 << 21,
  kGeometryWave32 = 1 << 22,
  kVertexWave32 = 1 << 23,
};

}  // namespace

ShaderTracker::ShaderTracker(Family family)
    : family_(family),
      stages_(RegisterTable::of(family).find("VGT_SHADER_STAGES_EN").value()),
      fragment_control_(RegisterTable::of(family).find("SPI_PS_IN_CONTROL").value()) {
  // From gfx9 the geometry and hull stages start with the stage before them, whose address they take.
  const std::uint32_t geometry_address = family == Family::kGfx8   ? 0xB220
                                         : family == Family::kGfx9 ? 0xB210
                                         : family < Family::kGfx12 ? 0xB320
                                                                   : 0xB224;
  geometry_ = {shRegister(geometry_address), shRegister(0xB228)};
  hull_ = {shRegister(geometry_address + 0x200), shRegister(0xB428)};

  next_followed_.fill(kRegisters);
  const auto follow = [&](std::initializer_list<int> registers) {
    for (const int reg : registers) {
      next_followed_[reg] = reg;
    }
  };
  for (const Slot slot : {kFragment, kVertex, kExport, kLocal, kCompute, geometry_, hull_}) {
    follow({slot.address, slot.resources, slot.resources + 1});
  }
  follow({kThreadCounts, kThreadCounts + 1, kThreadCounts + 2, kGfx12Inputs});
  for (std::uint32_t reg = kRegisters; reg-- > 0;) {
    next_followed_[reg] = next_followed_[reg] == reg ? reg : next_followed_[reg + 1];
  }
}

void ShaderTracker::apply(const pm4::Packet& packet) {
  const Words body = packet.body;
  switch (packet.opcode) {
    case pm4::Opcode::kSetShRegIndex:
      setRun(packet);
      break;
    case pm4::Opcode::kSetShRegPairs:
      for (std::size_t i = 0; i + 1 < body.size(); i += 2) {
        set(body[i] & 0xFFFF, body[i + 1]);
      }
      break;
    case pm4::Opcode::kSetShRegPairsPacked:
    case pm4::Opcode::kSetShRegPairsPackedN:
      for (std::size_t i = 1; i + 2 < body.size(); i += 3) {
        set(body[i] & 0xFFFF, body[i + 1]);
        set(body[i] >> 16, body[i + 2]);
      }
      break;
    default:
      break;
  }
}

void ShaderTracker::forget() {
  values_.fill(0);
  changed_ = true;
}

BoundShader* ShaderTracker::add(Slot slot, ShaderStage stage, bool wave32, std::vector<BoundShader>& shaders) const {
  // RSRC1 holds the float mode too, which is never 0 in practice; an address may be.
  const std::uint32_t first = values_[slot.resources];
  if (first == 0) {
    return nullptr;
  }
  const bool is_gcn = family_ < Family::kGfx10;
  const bool narrow = wave32 && !is_gcn;
  return &shaders.emplace_back(
      BoundShader{.address = values_[slot.address],
                  .stage = stage,
                  .wave_size = static_cast<std::uint8_t>(narrow ? 32 : 64),
                  .uses_scratch = (values_[slot.resources + 1] & 1) != 0,
                  .vgprs = static_cast<std::uint16_t>((bitsOf(first, 5, 0) + 1) * (narrow ? 8 : 4)),
                  .sgprs = static_cast<std::uint16_t>(is_gcn ? (bitsOf(first, 9, 6) + 1) * 8 : 0)});
}

void ShaderTracker::addDrawShaders(const pm4::ContextState& state, bool with_fragment,
                                   std::vector<BoundShader>& shaders) const {
  const auto has = [enables = state.value(stages_)](std::uint32_t bits) { return (enables & bits) != 0; };
  const bool merges = family_ > Family::kGfx8;
  const bool ngg = family_ >= Family::kGfx11 || (family_ >= Family::kGfx10 && has(kNggOn));
  const ShaderStage before_geometry = has(kHullOn) ? ShaderStage::kTessEvaluation : ShaderStage::kVertex;
  if (has(kHullOn) && !merges) {
    add(kLocal, ShaderStage::kVertex, false, shaders);
  }
  if (has(kHullOn)) {
    add(hull_, ShaderStage::kTessControl, has(kHullWave32), shaders);
  }
  if (has(kGeometryOn) && !merges) {
    add(kExport, before_geometry, false, shaders);
  }
  if (has(kGeometryOn) || ngg) {
    const ShaderStage stage = !has(kGeometryOn)         ? before_geometry
                              : ngg && has(kFastLaunch) ? ShaderStage::kMesh
                                                        : ShaderStage::kGeometry;
    if (BoundShader* const shader = add(geometry_, stage, has(kGeometryWave32), shaders); shader != nullptr && merges) {
      shader->lds_bytes = kLdsUnit * bitsOf(values_[geometry_.resources + 1], 26, 19);
    }
  } else if (BoundShader* const shader = add(kVertex, before_geometry, has(kVertexWave32), shaders)) {
    shader->lds_bytes = 0;
  }

  const auto control = static_cast<std::uint32_t>(state.value(fragment_control_));
  if (BoundShader* const shader =
          with_fragment ? add(kFragment, ShaderStage::kFragment, bitsOf(control, 15, 15) != 0, shaders) : nullptr) {
    shader->inputs = family_ >= Family::kGfx12 ? bitsOf(values_[kGfx12Inputs], 16, 11) : bitsOf(control, 5, 0);
    shader->lds_bytes = 0;
  }
}

void ShaderTracker::addComputeShader(std::uint32_t initiator, std::vector<BoundShader>& shaders) const {
  if (BoundShader* const shader = add(kCompute, ShaderStage::kCompute, bitsOf(initiator, 15, 15) != 0, shaders)) {
    const auto threads = [&](int axis) { return bitsOf(values_[kThreadCounts + axis], 10, 0); };
    shader->threads = threads(0) * threads(1) * threads(2);
    shader->lds_bytes = kLdsUnit * bitsOf(values_[kCompute.resources + 1], 23, 15);
  }
}

}  // namespace rollscope
