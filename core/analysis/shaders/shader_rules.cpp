#include "core/analysis/shaders/shader_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace rollscope {
namespace {

class ShaderRule : public Pass {
 public:
  ShaderRule(const Rule& rule, JudgeShader* judge, const char* remedy) : rule_(rule), judge_(judge), remedy_(remedy) {}

  std::vector<const Rule*> rules() const override { return {&rule_}; }
  void add(const Capture& /*capture*/, const Block& /*block*/) override {}

  void finish(const Capture& capture, Report& report) const override {
    constexpr std::size_t kMostDescribed = 4;
    Finding finding{.rule = &rule_, .remedy = remedy_};
    std::size_t judged = 0;
    std::size_t found = 0;
    for (const ShaderUse& shader : report.shaders) {
      judged += shader.bound ? 1 : 0;
      const auto fault = shader.bound ? judge_(*capture.gpu, shader, *shader.bound) : std::nullopt;
      if (!fault) {
        continue;
      }
      if (++found <= kMostDescribed) {
        finding.message += fmt::format("{}The {} {} {}.", found > 1 ? " " : "", shaderStageName(shader.stage),
                                       shader.named ? "shader of '" + shader.pipeline + "'" : shader.pipeline, *fault);
      }
      if (shader.named && std::count(finding.subjects.begin(), finding.subjects.end(), shader.pipeline) == 0) {
        finding.subjects.push_back(shader.pipeline);
      }
      if (found <= kMaxFindingEvents) {
        finding.events.push_back(shader.first_event);
      }
    }
    if (judged == 0) {
      return;
    }
    const bool all = judged == report.shaders.size() && report.events_without_shaders == 0;
    report.setCoverage(rule_, all ? Coverage::kChecked : Coverage::kPartly,
                       all ? "" : "the registers of some shaders are unknown");
    if (found > kMostDescribed) {
      finding.message += fmt::format(" `export --table shaders` shows {} more.", found - kMostDescribed);
    }
    if (found > 0) {
      report.findings.push_back(std::move(finding));
    }
  }

 private:
  const Rule& rule_;
  JudgeShader* judge_;
  const char* remedy_;
};

}  // namespace

std::unique_ptr<Pass> makeShaderRule(const Rule& rule, JudgeShader* judge, const char* remedy) {
  return std::make_unique<ShaderRule>(rule, judge, remedy);
}

}  // namespace rollscope
