#include "core/analysis/compare/suppressions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "capture_format/support/text.h"
#include "core/analysis/analyzer.h"
#include "core/base/safe_text.h"

namespace rollscope {
namespace {

std::string_view withoutBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

bool namesSite(const Suppression& entry, const SourceSite& site) {
  return (site.file == entry.name || site.file.ends_with('/' + entry.name)) &&
         (entry.line == 0 || entry.line == site.line);
}

// Gives whether nothing is left of the finding.
bool suppressIn(const Suppression& entry, Finding& finding, std::uint64_t& count) {
  if (entry.line == 0 && finding.subject() == entry.name) {
    ++count;
    return true;
  }
  std::set<std::size_t> named;
  for (const SourceSite& site : finding.sites) {
    if (namesSite(entry, site)) {
      named.insert(site.incident);
    }
  }
  count += named.size();
  std::erase_if(finding.sites, [&](const SourceSite& site) { return named.contains(site.incident); });
  return !named.empty() && finding.sites.empty();
}

}  // namespace

Result<std::vector<Suppression>> parseSuppressions(std::string_view text) {
  std::vector<Suppression> entries;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view whole = takeUntil(text, '\n');
    const std::string_view line = withoutBlanks(takeUntil(whole, '#'));
    if (line.empty()) {
      continue;
    }
    const std::string_view id = line.substr(0, line.find_first_of(" \t"));
    Suppression entry{findRule(id), validUtf8(std::string(withoutBlanks(line.substr(id.size()))))};
    if (entry.rule == nullptr || entry.name.empty()) {
      return fail(fmt::format("line {} needs a rule (see `rollscope rules`), and then FILE:LINE, a file or a pipeline",
                              number));
    }
    const std::size_t colon = entry.name.rfind(':');
    if (const auto at =
            colon != std::string::npos ? parseInteger<std::uint32_t>(entry.name.substr(colon + 1)) : std::nullopt;
        at && *at != 0) {
      entry.line = *at;
      entry.name.erase(colon);
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

void suppress(const std::vector<Suppression>& suppressions, Report& report) {
  struct Row {
    std::string_view rule;
    std::string site;
    std::uint64_t count = 0;
  };
  std::vector<Row> rows;
  for (const Suppression& entry : suppressions) {
    Row& row = rows.emplace_back(
        Row{entry.rule->id, entry.line != 0 ? fmt::format("{}:{}", entry.name, entry.line) : entry.name});
    for (auto finding = report.findings.begin(); finding != report.findings.end();) {
      finding = finding->rule == entry.rule && suppressIn(entry, *finding, row.count) ? report.findings.erase(finding)
                                                                                      : finding + 1;
    }
  }
  if (!rows.empty()) {
    report.sections.push_back({"suppressed", "Suppressed",
                               tableOf<Row>(std::move(rows), {{{"rule", "Rule"}, &Row::rule},
                                                              {{"site", "Site"}, &Row::site},
                                                              {{"count", "Matched", Unit::kCount}, &Row::count}})});
  }
}

}  // namespace rollscope
