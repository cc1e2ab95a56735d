// The tables of shaders and of their code.
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/support/text.h"
#include "core/analysis/shaders/traced_shaders.h"
#include "core/analysis/tables.h"

namespace rollscope {
namespace {

struct IsaLine {
  const ShaderUse* shader = nullptr;
  std::size_t number = 0;
  std::string_view text;
};

struct IsaLines {
  std::shared_ptr<const Report> report;
  std::vector<std::string> texts;
  std::vector<IsaLine> lines;
};

std::optional<EventIndex> firstUseOf(const ShaderUse& shader) {
  return shader.uses > 0 ? std::optional(shader.first_event) : std::nullopt;
}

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
  const auto if_told = [has = !source.capture->compiled.empty() || source.capture->trace](const char* title) {
    return has ? title : "";
  };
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
        [gpu = source.capture->gpu](Row s) { return s.waves_per_simd ? Cell(gpu->wave_slots) : Cell(); }},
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
       {{"uses", "Uses", kCount, "Draws or dispatches.", kExact, Column::Total::kSum},
        [known = report->counts.draws.has_value()](Row s) { return known ? Cell(s.uses) : Cell(); }},
       {{"latency", "", kCount}, told(&CompiledShader::latency)},
       {{"driver_waves", "", kCount}, told(&CompiledShader::waves)}});
  table.event = [report](std::size_t row) { return firstUseOf(report->shaders[row]); };
  return table;
}

Result<Table> isaTable(const TableSource& source) {
  const auto& report = source.needReport();
  const auto list = std::make_shared<IsaLines>(IsaLines{report, assemblyOf(report->shaders)});
  for (std::size_t index = 0; index < list->texts.size(); ++index) {
    std::size_t number = 0;
    for (std::string_view rest = list->texts[index]; !rest.empty();) {
      list->lines.push_back({&report->shaders[index], ++number, takeUntil(rest, '\n')});
    }
  }
  if (list->lines.empty()) {
    return fail("it holds no shader's code; `rollscope record --virtual GPU --isa` gives it");
  }
  using Row = const IsaLine&;
  Table table = tableOf<IsaLine>(
      list, list->lines,
      {{{"pipeline", "Pipeline"}, [](Row line) { return std::string_view(line.shader->pipeline); }},
       {{"stage", "Stage"}, [](Row line) { return shaderStageName(line.shader->stage); }},
       {{"line", "Line", Unit::kNumber}, &IsaLine::number},
       {{"text", "Code", Unit::kText, "As the driver prints it, or for a .rgp file LLVM."}, &IsaLine::text}});
  table.event = [list](std::size_t row) { return firstUseOf(*list->lines[row].shader); };
  return table;
}

}  // namespace rollscope
