#include "core/analysis/kernels/shader_source.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "capture_format/spirv/accesses.h"
#include "capture_format/spirv/source_lines.h"
#include "capture_format/support/text.h"
#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

constexpr std::size_t kLongestQuote = 240;

std::string quotedLine(std::string_view source, std::uint32_t number) {
  std::string_view line;
  for (; number != 0 && !source.empty(); --number) {
    line = takeUntil(source, '\n');
  }
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  return number == 0 ? validUtf8(std::string(line.substr(0, kLongestQuote))) : std::string();
}

const char* accessName(std::uint32_t use) {
  if (use == spirv::kRead || use == spirv::kWrite) {
    return use == spirv::kRead ? "read" : "write";
  }
  return use == 0 ? "barrier" : "atomic";
}

}  // namespace

ShaderSource::ShaderSource(const Capture& capture, const hazards::TracedShader& shader)
    : entry_point_(shader.entry_point) {
  const auto stored = capture.shaders.find(shader.spirv_hash);
  if (auto parsed = spirv::Module::parse(stored != capture.shaders.end() ? Words(stored->second.spirv) : Words())) {
    for (const auto& [id, value] : shader.constants) {
      parsed->specialize(id, value);
    }
    module_ = std::move(*parsed);
  }
}

SourceSite ShaderSource::siteOf(const hazards::Site& site, std::size_t incident) const {
  const spirv::SourcePlace place = module_ ? spirv::placeOf(*module_, site.word, site.use) : spirv::SourcePlace();
  return {incident,
          validUtf8(place.file),
          place.line,
          quotedLine(place.source, place.line),
          validUtf8(place.variable),
          accessName(site.use),
          place.instruction.empty() ? "lost" : place.instruction,
          site.word,
          site.group,
          site.invocation};
}

std::optional<SourceSite> ShaderSource::firstUseOf(std::size_t binding, bool writes, std::size_t incident) const {
  if (!module_) {
    return std::nullopt;
  }
  const spirv::ShaderAccesses accesses = spirv::traceAccesses(*module_, entry_point_).value_or(spirv::ShaderAccesses());
  for (const spirv::AccessSite& access : accesses.sites) {
    if ((access.use & (writes ? spirv::kAnyWrite : spirv::kAnyRead)) != 0 &&
        std::count(access.buffers.begin(), access.buffers.end(), binding) != 0) {
      SourceSite site = siteOf({module_->offsetOf(*access.instruction), access.use}, incident);
      site.workgroup = site.invocation = std::nullopt;
      return site;
    }
  }
  return std::nullopt;
}

std::string ShaderSource::textAround(const hazards::Site& site) const {
  return module_ ? validUtf8(spirv::placeOf(*module_, site.word, site.use).source) : std::string();
}

bool ShaderSource::storeOneValue(const hazards::RacingPair& pair) const {
  if (!module_ || pair.sites.size() != 2) {
    return false;
  }
  const auto first = spirv::placeOf(*module_, pair.sites[0].word, pair.sites[0].use).stored_value;
  return first && first == spirv::placeOf(*module_, pair.sites[1].word, pair.sites[1].use).stored_value;
}

void adviseOnDebugInfo(Finding& finding) {
  if (std::any_of(finding.sites.begin(), finding.sites.end(), [](const SourceSite& site) { return site.line == 0; })) {
    finding.remedy += " To see source lines, compile the shader with -g (glslang, glslc, Slang) or -Zi (DXC).";
  }
}

}  // namespace rollscope::races
