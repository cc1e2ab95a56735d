#include "app/samples/wave/solver.h"

#include <shader_loop.comp.h>
#include <step.comp.h>
#include <tiled.comp.h>

#include <algorithm>

namespace rollscope::samples {
namespace {

struct SchemeConstants {
  float step_factor;
  std::uint32_t cells;
};

constexpr Access kShaderAccess{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
constexpr Access kCopyAccess{VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
constexpr Access kHostRead{VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT};

constexpr Access either(Access a, Access b) { return {a.stages | b.stages, a.kinds | b.kinds}; }

}  // namespace

const std::vector<Variant>& variants() {
  static constexpr Kernel kStep{"step", step_comp, 1, 64, true};
  static constexpr Kernel kShaderLoop{"shader loop", shader_loop_comp, 20, 64, false};
  static constexpr Kernel kTiled{"tiled", tiled_comp, 20, 216, true};
  static const std::vector<Variant> kVariants = {{"submit-per-step", kStep, Separator::kSubmit},
                                                 {"barriers", kStep, Separator::kBarrier},
                                                 {"no-barriers", kStep, Separator::kNothing},
                                                 {"shader-loop", kShaderLoop, Separator::kBarrier},
                                                 {"tiled", kTiled, Separator::kBarrier}};
  return kVariants;
}

Solver::Solver(Gpu& gpu, const Variant& variant, std::uint32_t cells) : gpu_(gpu), variant_(variant), cells_(cells) {
  constexpr VkBufferUsageFlags kCopyUsage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  constexpr VkBufferUsageFlags kShaderUsage = kCopyUsage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  const VkDeviceSize size_bytes = cells * sizeof(Cell);
  buffers_ = {gpu.makeBuffer("psi A", size_bytes, kShaderUsage, Memory::kDevice),
              gpu.makeBuffer("psi B", size_bytes, kShaderUsage, Memory::kDevice)};
  staging_ = gpu.makeBuffer("staging", size_bytes, kCopyUsage, Memory::kHost);

  const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
      {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
       {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
  VkDescriptorSetLayout set_layout = gpu.makeSetLayout(bindings);
  sets_ = {gpu.makeStorageSet(set_layout, buffers_),
           gpu.makeStorageSet(set_layout, std::array{buffers_[1], buffers_[0]})};
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(SchemeConstants)};
  layout_ = gpu.makePipelineLayout({&set_layout, 1}, {&constants, 1});
  pipeline_ = gpu.makeKernel(variant.kernel.name, variant.kernel.spirv, layout_);
}

void Solver::restart(std::span<const Cell> cells) {
  std::copy(cells.begin(), cells.end(), static_cast<Cell*>(staging_.mapped));
  needs_upload_ = true;
}

void Solver::copy(VkCommandBuffer commands, const Buffer& from, const Buffer& to) const {
  const VkBufferCopy region{0, 0, cells_ * sizeof(Cell)};
  vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &region);
}

void Solver::beginDispatches(VkCommandBuffer commands) const {
  gpu_.beginLabel(commands, "Solve");
  const SchemeConstants constants{kStepFactor, cells_};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constants, &constants);
}

std::span<const Cell> Solver::advanceFrame() {
  const Kernel& kernel = variant_.kernel;
  VkCommandBuffer commands = gpu_.begin();
  if (needs_upload_) {
    // Both buffers, so that a race reads a plausible value from the wrong step and not fresh memory.
    copy(commands, staging_, buffers_[0]);
    copy(commands, staging_, buffers_[1]);
    memoryBarrier(commands, kCopyAccess, either(kShaderAccess, kCopyAccess));
    needs_upload_ = false;
  }
  beginDispatches(commands);
  for (std::uint32_t step = 0; step < kStepsPerFrame; step += kernel.steps) {
    if (step > 0 && variant_.separator == Separator::kSubmit) {
      gpu_.endLabel(commands);
      gpu_.submit(commands);
      commands = gpu_.begin();
      beginDispatches(commands);
    }
    // A new submission starts in order, but only a barrier makes it wait for the last one's writes.
    if (step > 0 && variant_.separator != Separator::kNothing) {
      memoryBarrier(commands, kShaderAccess, kShaderAccess);
    }
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &sets_[current_], 0, nullptr);
    vkCmdDispatch(commands, (cells_ + kernel.cells_per_workgroup - 1) / kernel.cells_per_workgroup, 1, 1);
    current_ ^= kernel.swaps_buffers ? 1 : 0;
  }
  gpu_.endLabel(commands);

  gpu_.beginLabel(commands, "Read back");
  memoryBarrier(commands, kShaderAccess, either(kShaderAccess, kCopyAccess));
  copy(commands, buffers_[current_], staging_);
  memoryBarrier(commands, kCopyAccess, either(kHostRead, either(kShaderAccess, kCopyAccess)));
  gpu_.endLabel(commands);
  gpu_.finish(commands);
  return {static_cast<const Cell*>(staging_.mapped), cells_};
}

}  // namespace rollscope::samples
