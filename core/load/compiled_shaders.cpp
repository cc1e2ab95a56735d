#include "core/load/compiled_shaders.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/executables.proto.h"
#include "core/base/safe_text.h"

namespace rollscope {
namespace {

// By RADV's names.
constexpr std::pair<std::string_view, CompiledShader::Figure CompiledShader::*> kStatistics[] = {
    {"VGPRs", &CompiledShader::vgprs},
    {"SGPRs", &CompiledShader::sgprs},
    {"Spilled VGPRs", &CompiledShader::spilled_vgprs},
    {"Spilled SGPRs", &CompiledShader::spilled_sgprs},
    {"LDS size", &CompiledShader::lds_bytes},
    {"Scratch size", &CompiledShader::scratch_bytes},
    {"Code size", &CompiledShader::code_bytes},
    {"Instructions", &CompiledShader::instructions},
    {"Branches", &CompiledShader::branches},
    {"Inverse Throughput", &CompiledShader::cycles},
    {"Latency", &CompiledShader::latency},
    {"Subgroups per SIMD", &CompiledShader::waves},
};

// Unknown if a shader has no estimate. Stages between the first and the fragment shader count as run once a vertex.
Shading estimateShading(const Gpu& gpu, const CompiledShaders& shaders, double vertices, double fragments) {
  double cycles = 0;
  double straight = 0;
  double unhidden = 0;
  for (const CompiledShader& shader : shaders) {
    if (!shader.cycles) {
      return {};
    }
    const double groups = std::ceil((shader.stage == ShaderStage::kFragment ? fragments : vertices) / 64);
    const double busy = groups * static_cast<double>(*shader.cycles);
    cycles += busy;
    if (shader.branches == 0U && shader.latency) {
      straight += busy;
      unhidden += std::max(busy, groups * static_cast<double>(*shader.latency) * (shader.wave_size == 32U ? 2 : 1));
    }
  }
  const auto spread = [&](double of_one_simd) {
    return static_cast<std::uint32_t>(std::min(of_one_simd / gpu.simds(), 4e9));
  };
  return shaders.empty() ? Shading() : Shading{std::max(spread(cycles), 1U), spread(straight), spread(unhidden)};
}

}  // namespace

void takeCompiledShaders(const rscap::Extension& extension, Capture& capture) {
  if (extension.type != executables::Compiled::kType) {
    return;
  }
  auto compiled = rscap::decode<executables::Compiled>(extension.payload);
  if (!compiled) {
    return;
  }
  CompiledShaders shaders;
  for (executables::Executable& executable : compiled->executables) {
    // ShaderStage is in the order of Vulkan's bits. Those of ray tracing come after.
    const int last_stage = static_cast<int>(std::bit_width(executable.stages)) - 1;
    if (last_stage < 0 || last_stage > static_cast<int>(ShaderStage::kMesh)) {
      continue;
    }
    CompiledShader& shader = shaders.emplace_back();
    shader.stage = static_cast<ShaderStage>(last_stage);
    shader.wave_size = executable.wave_size != 0 ? CompiledShader::Figure(executable.wave_size) : std::nullopt;
    shader.isa = validUtf8(std::move(executable.assembly));
    for (const executables::Statistic& statistic : executable.statistics) {
      for (const auto& [name, figure] : kStatistics) {
        shader.*figure = name == statistic.name ? statistic.value : shader.*figure;
      }
    }
  }
  capture.compiled.emplace(rscap::payloadChecksum(extension.payload),
                           std::make_shared<const CompiledShaders>(std::move(shaders)));
}

void addShadingCycles(const Capture& capture, Block& block) {
  const rscap::Commands& events = block.events;
  if (!block.parts || events.fragments.empty() || capture.compiled.empty()) {
    return;
  }
  for (const RenderPass& pass : block.passes) {
    const bool counts_samples =
        capture.info.fragment_count != rscap::FragmentCount::kInvocations && !pass.targets.empty();
    const double samples = counts_samples ? pass.targets.front().samples : 1;
    for (std::size_t row = pass.first_row; row < pass.end_row; ++row) {
      const CompiledShaders* const shaders = capture.compiledFor(valueAt(events.pipeline, row));
      if (shaders == nullptr || !block.isDraw(row) || !block.has(row, rscap::kCounted) || block.isDriversDraw(row)) {
        continue;
      }
      const std::vector<BoundShader>& bound = block.parts->shadersOf(row);
      const bool shades = bound.empty() || bound.back().stage == ShaderStage::kFragment;
      const double vertices = block.has(row, rscap::kSizeUnknown) ? 3 * static_cast<double>(events.primitives[row])
                                                                  : 1.0 * events.size_x[row] * events.size_y[row];
      const double fragments = shades ? static_cast<double>(events.fragments[row]) / samples : 0;
      block.parts->shading.resize(block.size());
      block.parts->shading[row] = estimateShading(*capture.gpu, *shaders, vertices, fragments);
    }
  }
}

}  // namespace rollscope
