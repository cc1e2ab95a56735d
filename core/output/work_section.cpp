// The opening words on a capture that has no verdict on rolls and no warning.

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/support/text.h"
#include "core/output/page.h"

namespace rollscope {
namespace {

// Of the rules that mean a wrong result, none of which has a finding.
Section checksSection(const Report& report) {
  std::vector<std::string> passed;
  std::vector<std::string> others;
  // All but the program's own are checks of compute shaders, and pass nothing where none ran.
  const bool computes = report.counts.dispatches > 0U;
  for (const RuleStatus& status : report.rules) {
    if (status.rule->means_wrong && (computes || status.rule->id == "wrong-result")) {
      std::string& words = (status.coverage == Coverage::kChecked ? passed : others).emplace_back(status.rule->id);
      std::replace(words.begin(), words.end(), '-', ' ');
    }
  }
  if (!computes && passed.empty()) {
    const bool draws = report.counts.draws > 0U;
    Section idle{.heading = draws ? "Nothing calls for a warning" : "The capture shows no draw or dispatch"};
    if (!draws && !report.shaders.empty()) {
      idle.paragraphs.push_back(fmt::format("It holds {}, and no timing.", countOf(report.shaders.size(), "shader")));
    }
    return idle;
  }
  Section section{.heading = "No warning, but nothing was checked for a wrong result"};
  std::string text;
  if (!passed.empty()) {
    section.heading = others.empty() ? "Every check passed" : "The checks that were made passed";
    section.tone = Tone::kGood;
    text = fmt::format("Looked for and not found: {}.", fmt::join(passed, ", "));
  }
  if (!others.empty()) {
    text += fmt::format("{}Not checked, or only in part: {}.", text.empty() ? "" : " ", fmt::join(others, ", "));
  }
  section.paragraphs.push_back(text);
  return section;
}

std::string costliestWork(const GroupTime& work) {
  return fmt::format("The costliest {} is '{}', with {} in {} ({}).", work.is_kernel ? "kernel" : "pipeline", work.name,
                     formatNs(nearestWhole(work.total_ns)), countOf(work.events, "run"),
                     basisName(work.shared ? Basis::kShared : Basis::kMeasured));
}

Section wavesSection(const Report& report, const Table& pipelines) {
  const auto first = [&](std::string_view key) {
    const std::size_t column = pipelines.columnOf(key).value_or(0);
    return cellText(pipelines.columns[column], pipelines.cell(0, column));
  };
  const std::string name = first("pipeline");
  return {.heading =
              fmt::format("{} ran, and {} holds {} of the wave slots", countOf(report.counts.waves.value_or(0), "wave"),
                          pipelines.rows > 1 ? "the costliest kernel" : "the work", first("occupancy")),
          .aside = "measured",
          .paragraphs = {fmt::format("{} takes {}, with {} waves. Occupancy is the mean while it runs, over the traced "
                                     "engines.",
                                     name.starts_with("(no ") ? "Work whose pipeline is unknown" : "'" + name + "'",
                                     first("total_ns"), first("waves"))}};
}

}  // namespace

std::optional<Section> workSection(const Report& report) {
  const bool has_warning = std::any_of(report.findings.begin(), report.findings.end(), [](const Finding& finding) {
    return finding.rule->severity != Severity::kInfo;
  });
  if (has_warning || report.starvation || (report.contexts && report.counts.draws > 0U)) {
    return std::nullopt;
  }
  if (const Table* const pipelines = findFactTable(report.sections, "pipeline-waves");
      pipelines != nullptr && pipelines->rows > 0) {
    return wavesSection(report, *pipelines);
  }
  Section section = checksSection(report);
  const std::vector<GroupTime>& pipelines = report.measured_times.pipelines;
  if (!pipelines.empty() && !pipelines.front().name.empty() && !report.instrumented) {
    section.paragraphs.push_back(costliestWork(pipelines.front()));
  }
  return section;
}

}  // namespace rollscope
