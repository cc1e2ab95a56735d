// The tables of shaders and of their code.
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/tables.h"

namespace rollscope {
namespace {

struct IsaLine {
  const ShaderUse* shader = nullptr;
  std::size_t number = 0;
  std::string_view text;
};

}  // namespace

Result<Table> shaderTable(const TableSource& source) {
  const auto& report = source.needReport();
  if (report->shaders.empty()) {
    return fail("it tells of no shader; `rollscope record --virtual GPU` gives their registers and statistics");
  }
  using enum Unit;
  using Row = const ShaderUse&;
  constexpr Basis kExact = Basis::kExact;
  const auto told = [](Count CompiledShader::*figure) { return [figure](Row s) { return s.fromDriver(figure); }; };
  const auto if_told = [has = !source.capture->compiled.empty()](const char* title) { return has ? title : ""; };
  Table table = tableOf<ShaderUse>(
      report, report->shaders,
      {{{"pipeline", "Pipeline", kText, "Where packets name none, the shader's address."}, &ShaderUse::pipeline},
       {{"stage", "Stage", kText, "Stages that the hardware merges go by the name of the last."},
        [](Row s) { return shaderStageName(s.stage); }},
       {{"vgprs", "VGPRs", kCount, "The vector registers that each wave is given.", kExact}, &ShaderUse::vgprs},
       {{"instructions", if_told("Instructions"), kCount, "By the driver's statistics.", kExact},
        &ShaderUse::instructions},
       {{"waves_per_simd", "Waves a SIMD", kCount,
         "How many of its waves fit at once. More hide memory's latency better.", kExact},
        &ShaderUse::waves_per_simd},
       {{"wave_slots", "Of", kCount, "The most that a SIMD can hold.", kExact},
        [gpu = source.capture->gpu](Row s) { return s.bound ? Cell(gpu->wave_slots) : Cell(); }},
       {{"limit", "Limited by", kText, "What keeps more waves from fitting.", kExact}, &ShaderUse::limit},
       {{"wave_size", "Wave size", kCount, "", kExact},
        [](Row s) { return s.bound ? Count(s.bound->wave_size) : s.fromDriver(&CompiledShader::wave_size); }},
       {{"sgprs", "SGPRs", kCount, "Scalar registers. From gfx10 every wave has the same number.", kExact},
        [](Row s) {
          return s.bound && s.bound->sgprs > 0 ? Count(s.bound->sgprs) : s.fromDriver(&CompiledShader::sgprs);
        }},
       {{"lds_bytes", "LDS bytes", kCount, "Memory that a workgroup shares.", kExact},
        [](Row s) {
          return s.bound && s.bound->lds_bytes ? Count(*s.bound->lds_bytes) : s.fromDriver(&CompiledShader::lds_bytes);
        }},
       {{"scratch", "Scratch", kFlag, "It keeps spilled registers or private arrays in memory.", kExact},
        [](Row s) {
          const Count bytes = s.fromDriver(&CompiledShader::scratch_bytes);
          return s.bound ? Cell(s.bound->uses_scratch) : bytes ? Cell(*bytes > 0) : Cell();
        }},
       {{"scratch_bytes", "", kCount}, told(&CompiledShader::scratch_bytes)},
       {{"spilled_vgprs", if_told("Spilled VGPRs"), kCount, "", kExact}, told(&CompiledShader::spilled_vgprs)},
       {{"spilled_sgprs", "", kCount}, told(&CompiledShader::spilled_sgprs)},
       {{"code_bytes", "", kCount}, told(&CompiledShader::code_bytes)},
       {{"cycles", if_told("Cycles"), kCount, "The compiler's estimate for 64 invocations on one SIMD.",
         Basis::kModelled},
        told(&CompiledShader::cycles)},
       {{"threads", "Threads", kCount, "In a workgroup.", kExact},
        [](Row s) {
          return s.stage != ShaderStage::kCompute ? Cell(Cell::Inapplicable())
                 : s.bound                        ? Cell(s.bound->threads)
                                                  : Cell();
        }},
       {{"uses", "Uses", kCount, "Draws or dispatches.", kExact, Column::Total::kSum}, &ShaderUse::uses}});
  table.event = [report](std::size_t row) { return report->shaders[row].first_event; };
  return table;
}

Result<Table> isaTable(const TableSource& source) {
  const auto& report = source.needReport();
  std::vector<IsaLine> lines;
  for (const ShaderUse& shader : report->shaders) {
    std::size_t number = 0;
    for (std::string_view rest = shader.compiled ? shader.compiled->isa : std::string_view(); !rest.empty();) {
      lines.push_back({&shader, ++number, takeUntil(rest, '\n')});
    }
  }
  if (lines.empty()) {
    return fail("it holds no shader's code; `rollscope record --virtual GPU --isa` gives it");
  }
  using Row = const IsaLine&;
  const auto list =
      std::make_shared<const std::pair<std::shared_ptr<const Report>, std::vector<IsaLine>>>(report, std::move(lines));
  Table table =
      tableOf<IsaLine>(list, list->second,
                       {{{"pipeline", "Pipeline"}, [](Row line) { return std::string_view(line.shader->pipeline); }},
                        {{"stage", "Stage"}, [](Row line) { return shaderStageName(line.shader->stage); }},
                        {{"line", "Line", Unit::kNumber}, &IsaLine::number},
                        {{"text", "Code", Unit::kText, "As the driver prints it."}, &IsaLine::text}});
  table.event = [list](std::size_t row) { return list->second[row].shader->first_event; };
  return table;
}

}  // namespace rollscope
