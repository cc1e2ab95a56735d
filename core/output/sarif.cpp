#include "core/output/sarif.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <span>

#include "capture_format/support/text.h"

namespace rollscope {
namespace {

using Sarif = nlohmann::ordered_json;

const char* sarifLevel(Severity severity) {
  constexpr const char* kLevels[] = {"error", "warning", "note"};
  return kLevels[static_cast<std::size_t>(severity)];
}

// Code hosts match a path from the repository's root, which is taken to be the current folder.
std::string uriOf(const std::string& file) {
  std::error_code no_folder;
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::string inside = path.lexically_relative(std::filesystem::current_path(no_folder)).string();
  const std::string chosen =
      path.is_absolute() && !inside.empty() && !inside.starts_with("..") ? inside : path.string();
  std::string uri = chosen.starts_with('/') ? "file://" : "";
  for (const char c : chosen) {
    uri += isAlphanumeric(c) || contains("/-._~", {&c, 1}) ? std::string(1, c)
                                                           : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

Sarif locationOf(const std::string& file) {
  return {{"physicalLocation", {{"artifactLocation", {{"uri", uriOf(file)}}}}}};
}

Sarif locationOf(const Capture& capture, const SourceSite& site) {
  const bool has_line = site.line != 0 && !site.file.empty();
  Sarif location = locationOf(has_line ? site.file : capture.file);
  if (has_line) {
    location["physicalLocation"]["region"]["startLine"] = site.line;
  }
  location["message"]["text"] = has_line ? site.deed() : site.place() + ": " + site.deed();
  return location;
}

Sarif resultOf(const Capture& capture, const Finding& finding, std::span<const SourceSite> sites) {
  Sarif result = {
      {"ruleId", finding.rule->id},
      {"level", sarifLevel(finding.rule->severity)},
      {"message", {{"text", finding.message + (finding.remedy.empty() ? "" : "\n\n" + finding.remedy)}}},
      {"locations", Sarif::array({sites.empty() ? locationOf(capture.file) : locationOf(capture, sites.front())})}};
  for (std::size_t index = 1; index < sites.size(); ++index) {
    result["relatedLocations"].emplace_back(locationOf(capture, sites[index]))["id"] = index;
  }
  return result;
}

}  // namespace

std::string sarifLog(const Capture& capture, const Report& report, std::string_view version) {
  Sarif results = Sarif::array();
  for (const Finding& finding : report.findings) {
    auto first = finding.sites.begin();
    do {
      const auto end = std::find_if(first, finding.sites.end(),
                                    [&](const SourceSite& site) { return site.incident != first->incident; });
      results.push_back(resultOf(capture, finding, {first, end}));
      first = end;
    } while (first != finding.sites.end());
  }
  Sarif rules = Sarif::array();
  Sarif notes = Sarif::array();
  for (const auto& [rule, coverage, reason] : report.rules) {
    rules.push_back({{"id", rule->id},
                     {"shortDescription", {{"text", rule->title}}},
                     {"defaultConfiguration", {{"level", sarifLevel(rule->severity)}}}});
    if (coverage != Coverage::kChecked) {
      const bool partly = coverage == Coverage::kPartly;
      notes.push_back(
          {{"level", partly ? "warning" : "note"},
           {"message",
            {{"text", fmt::format("{} was {} checked: {}", rule->id, partly ? "only partly" : "not", reason)}}}});
    }
  }
  const Sarif invocation = {{"executionSuccessful", report.complete}, {"toolExecutionNotifications", notes}};
  const Sarif run = {{"tool", {{"driver", {{"name", "Rollscope"}, {"version", version}, {"rules", rules}}}}},
                     {"invocations", Sarif::array({invocation})},
                     {"results", results}};
  const Sarif log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                     {"version", "2.1.0"},
                     {"runs", Sarif::array({run})}};
  return log.dump(2, ' ', false, Sarif::error_handler_t::replace) + '\n';
}

}  // namespace rollscope
