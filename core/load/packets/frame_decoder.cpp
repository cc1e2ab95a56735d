#include "core/load/packets/frame_decoder.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace rollscope {

FrameDecoder::FrameDecoder(Family family) : reader_(family), barriers_(family), shaders_(family) {
  const auto mark = [&](const std::vector<RegisterId>& registers, Effect effect) {
    for (const RegisterId reg : registers) {
      effects_[reg] |= effect;
    }
  };
  mark(reader_.targetRegisters(), kTargets);
  mark(reader_.kindRegisters(), kKind);
  mark(reader_.addressRegisters(), kBound);
  mark(shaders_.contextRegisters(), kShaders);
}

void FrameDecoder::startBlock(Block& block) {
  block.parts.emplace().shader_sets.emplace_back();
  set_ids_.clear();
  stale_ = kAll & ~kBound;
}

void FrameDecoder::closeBlock(Block& block) {
  FrameColumns& columns = *block.parts;
  closeGap(block.size(), columns);
  columns.draw_kind.resize(block.size());
  columns.shader_set.resize(block.size());
}

void FrameDecoder::closeGap(std::uint32_t row, FrameColumns& columns) {
  if (actions_ != 0) {
    columns.barriers.push_back({row, std::exchange(actions_, 0)});
    follows_own_draw_ = false;
  }
}

void FrameDecoder::addRow(DrawKind kind, std::uint32_t shader_set, Block& block) {
  FrameColumns& columns = *block.parts;
  while (columns.draw_kind.size() + 1 < block.size()) {
    columns.draw_kind.emplace_back();
    columns.shader_set.emplace_back();
  }
  columns.draw_kind.push_back(kind);
  columns.shader_set.push_back(shader_set);
}

bool FrameDecoder::keepsTargets(const pm4::ContextState& state) const {
  const bool skips_first = !pass_targets_.empty() && pass_targets_[0].slot == 0 && reader_.hasPlaceholder(state);
  const auto identity = [](const Target& t) {
    return std::tie(t.slot, t.address, t.format, t.number_type, t.mip, t.layer);
  };
  return std::equal(pass_targets_.begin() + (skips_first ? 1 : 0), pass_targets_.end(), now_bound_.begin(),
                    now_bound_.end(), [&](const Target& a, const Target& b) { return identity(a) == identity(b); });
}

void FrameDecoder::addDraw(const pm4::ContextState& state, bool state_was_cleared, Block& block) {
  const auto row = static_cast<std::uint32_t>(block.size() - 1);
  const std::uint8_t stale = std::exchange(stale_, 0) | (state_was_cleared ? kAll : Effect());
  closeGap(row, *block.parts);

  bool shaders_moved = shaders_.takeChanged() || (stale & kShaders) != 0;
  if (std::exchange(topology_, state.topology()) != state.topology() || (stale & kKind) != 0) {
    kind_ = reader_.kindOf(state);
    const bool runs = reader_.runsFragmentShader(state);
    shaders_moved |= std::exchange(runs_fragments_, runs) != runs;
  }
  if (shaders_moved) {
    found_.clear();
    shaders_.addDrawShaders(state, runs_fragments_, found_);
    draw_shaders_ = internShaders(*block.parts);
  }
  addRow(kind_, draw_shaders_, block);

  bool goes_on = std::exchange(in_pass_, true);
  if ((stale & kTargets) != 0 || !goes_on) {
    reader_.read(state, now_bound_);
    goes_on = goes_on && keepsTargets(state);
  }
  if (!goes_on) {
    pass_targets_ = now_bound_;
  }
  if (!goes_on || block.passes.empty()) {
    block.passes.push_back({.first_row = goes_on ? 0 : row, .continued = goes_on, .targets = pass_targets_});
  }
  RenderPass& pass = block.passes.back();
  pass.end_row = row + 1;
  if ((stale & kBound) != 0 && goes_on && follows_own_draw_ && !state_was_cleared && !isDrivers(kind_) &&
      !pass_targets_.empty() && !block.has(row, kAfterIdle)) {
    pass.restarts.push_back(row);
  }
  follows_own_draw_ = !isDrivers(kind_);
}

void FrameDecoder::addDispatch(const pm4::Packet& packet, Block& block) {
  closeGap(block.size() - 1, *block.parts);
  follows_own_draw_ = false;
  found_.clear();
  shaders_.addComputeShader(packet.word(packet.body.size() - 1), found_);
  addRow({}, internShaders(*block.parts), block);
}

std::uint32_t FrameDecoder::internShaders(FrameColumns& columns) {
  std::uint64_t key = 0;
  for (const BoundShader& shader : found_) {
    key = (key + shader.address + (std::uint64_t{shader.vgprs} << 32)) * 0x9E3779B97F4A7C15;
  }
  std::uint32_t& id = set_ids_[key];
  if (columns.shader_sets[id] != found_) {
    id = columns.shader_sets.size();
    columns.shader_sets.push_back(found_);
  }
  return id;
}

}  // namespace rollscope
