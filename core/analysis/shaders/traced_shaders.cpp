#include "core/analysis/shaders/traced_shaders.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/analysis/instructions/text.h"
#include "core/analysis/shaders/occupancy.h"

namespace rollscope {
namespace {

ShaderStage stageOf(const code::Function& function) {
  using enum ShaderStage;
  constexpr auto kStages = std::to_array<std::pair<std::string_view, ShaderStage>>({{"vertex", kVertex},
                                                                                    {"hull", kTessControl},
                                                                                    {"domain", kTessEvaluation},
                                                                                    {"geometry", kGeometry},
                                                                                    {"pixel", kFragment},
                                                                                    {"task", kTask},
                                                                                    {"mesh", kMesh},
                                                                                    {"ls", kVertex},
                                                                                    {"es", kVertex},
                                                                                    {"vs", kVertex},
                                                                                    {"hs", kTessControl},
                                                                                    {"gs", kGeometry},
                                                                                    {"ps", kFragment}});
  const std::string& name = function.api_stage.empty() ? function.hardware_stage : function.api_stage;
  const auto* const found =
      std::find_if(kStages.begin(), kStages.end(), [&](const auto& each) { return each.first == name; });
  return found != kStages.end() ? found->second : kCompute;
}

ShaderUse describeShader(const isa::Candidate& shader, sqtt::Generation generation) {
  const code::Function& function = *shader.function;
  const auto program = std::make_shared<const isa::Program>(shader.code->object, function, generation);
  const std::vector<isa::Line>& lines = program->lines();
  const code::Resources& has = function.resources;
  CompiledShader compiled{.stage = stageOf(function),
                          .wave_size = has.wave_size,
                          .vgprs = has.vgprs,
                          .sgprs = has.sgprs,
                          .spilled_vgprs = has.spilled_vgprs,
                          .spilled_sgprs = has.spilled_sgprs,
                          .lds_bytes = has.lds_bytes,
                          .scratch_bytes = has.scratch_bytes,
                          .code_bytes = function.code.size()};
  if (!lines.empty()) {
    compiled.instructions = lines.size();
    compiled.branches = std::count_if(lines.begin(), lines.end(),
                                      [](const isa::Line& line) { return line.type() == code::Class::kBranch; });
  }
  return {.pipeline = function.hardware_stage.empty() ? shader.name() : shader.code->name,
          .named = true,
          .stage = compiled.stage,
          .compiled = std::make_shared<const CompiledShader>(compiled),
          .program = lines.empty() ? nullptr : program};
}

// It stays unknown unless all that it depends on is known.
void addOccupancy(const Capture& capture, std::uint64_t threads, ShaderUse& use) {
  const Gpu* const gpu = capture.gpu;
  const bool chips_agree = gpu != nullptr && (gpu->family == Family::kGfx10 || gpu->family == Family::kGfx10_3 ||
                                              gpu->family == Family::kGfx12);
  const std::uint64_t wave_size = use.compiled->wave_size.value_or(0);
  const std::uint64_t vgprs = use.compiled->vgprs.value_or(0);
  const Count lds = use.compiled->lds_bytes;
  if (gpu == nullptr || (!chips_agree && capture.info.gpu != gpu->name) || (wave_size != 32 && wave_size != 64) ||
      vgprs == 0 || vgprs > 256 || (use.stage == ShaderStage::kCompute && lds != 0U && (!lds || threads == 0))) {
    return;
  }
  const std::uint64_t sgprs =
      gpu->family < Family::kGfx10 ? std::min<std::uint64_t>(use.compiled->sgprs.value_or(0), 128) : 0;
  const WavesPerSimd fit = wavesPerSimd(*gpu, {.stage = use.stage,
                                               .wave_size = static_cast<std::uint8_t>(wave_size),
                                               .vgprs = static_cast<std::uint16_t>(vgprs),
                                               .sgprs = static_cast<std::uint16_t>(sgprs),
                                               .threads = static_cast<std::uint32_t>(threads),
                                               .lds_bytes = static_cast<std::uint32_t>(lds.value_or(0))});
  use.waves_per_simd = fit.waves;
  use.limit = fit.limit;
}

}  // namespace

void TracedShaders::add(const Capture& capture, const Block& block) {
  for (std::size_t row = 0; row < block.size(); ++row) {
    if (block.events.kind[row] == EventKind::kBarrier || !block.counts(row)) {
      continue;
    }
    const trace::EventWork event = valueAt(capture.trace->events, block.first_event + row);
    const isa::Launch launch =
        block.events.kind[row] == EventKind::kDispatch
            ? isa::Launch{.frame = block.frame, .entry_address = event.entry_address}
            : isa::Launch{.frame = block.frame, .api_hash = event.api_hash, .stage = sqtt::Stage::kOtherGraphics};
    const rscap::Pipeline pipeline = capture.names.pipeline(valueAt(block.events.pipeline, row));
    ++launches_
          .try_emplace(launch, Uses{0, block.first_event + row, pipeline.group_x * pipeline.group_y * pipeline.group_z})
          .first->second.count;
  }
}

void TracedShaders::finish(const Capture& capture, Report& report) const {
  const ThreadTrace& whole = *capture.trace;
  std::map<const code::Function*, Uses> uses;
  for (const auto& [launch, own] : launches_) {
    bool known = false;
    for (const isa::Candidate& shader : isa::candidatesFor(whole, launch)) {
      if (shader.code->frame && !shader.code->addresses.empty()) {
        Uses& sum = uses.try_emplace(shader.function, Uses{0, own.first_event, own.threads}).first->second;
        sum = {sum.count + own.count, std::min(sum.first_event, own.first_event), sum.threads};
        known |= shader.function->resources.vgprs.has_value();
      }
    }
    report.events_without_shaders += known ? 0 : own.count;
  }
  for (const trace::LoadedCode& code : whole.code) {
    for (const code::Function& function : code.object->functions) {
      const Uses own = uses[&function];
      if (code.frame && (own.count > 0 || (function.described && report.scope.empty()))) {
        ShaderUse& use =
            report.shaders.emplace_back(describeShader({&code, &function}, whole.engines.front().stream.generation));
        use.uses = own.count;
        use.first_event = own.first_event;
        addOccupancy(capture, function.resources.threads.value_or(own.threads), use);
      }
    }
  }
  std::stable_sort(report.shaders.begin(), report.shaders.end(), [](const ShaderUse& a, const ShaderUse& b) {
    return std::pair(a.uses == 0, a.first_event) < std::pair(b.uses == 0, b.first_event);
  });
}

std::vector<std::string> assemblyOf(std::span<const ShaderUse> shaders) {
  std::vector<isa::Place> places;
  for (const ShaderUse& shader : shaders) {
    if (shader.program) {
      isa::addPlaces(*shader.program, places);
    }
  }
  const isa::Disassembly assembly = isa::disassemble(places);
  auto next = assembly.lines.begin();
  std::vector<std::string> texts;
  for (const ShaderUse& shader : shaders) {
    std::string& text = texts.emplace_back(shader.compiled ? shader.compiled->isa : "");
    if (!shader.program) {
      continue;
    }
    text = assembly.remark.empty() ? "" : "; " + assembly.remark + '\n';
    const std::vector<bool> starts = isa::blockStarts(*shader.program);
    for (std::uint32_t line = 0; line < starts.size(); ++line) {
      text += starts[line] ? isa::labelOf(shader.program->lines()[line].address) + ":\n" : "";
      text += fmt::format("\t{:<60} ; {}\n", *next++, isa::wordsOf({shader.program.get(), line}));
    }
  }
  return texts;
}

}  // namespace rollscope
