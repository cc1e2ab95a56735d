#include "core/output/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/units.h"

namespace rollscope {

PassBar passBar(const Report& report) {
  const FrameByPass& frame = report.longest_frame;
  std::vector<const FrameByPass::Part*> largest;
  std::int64_t whole = 0;
  for (const FrameByPass::Part& part : frame.parts) {
    largest.push_back(&part);
    whole += part.amount;
  }
  if (largest.size() < 2 || whole <= 0) {
    return {};
  }
  std::stable_sort(largest.begin(), largest.end(), [](const auto* a, const auto* b) { return a->amount > b->amount; });
  largest.resize(std::min(largest.size(), kBarPasses));
  std::sort(largest.begin(), largest.end());

  const auto words = [&](std::int64_t amount) { return frame.time_basis ? formatNs(amount) : countOf(amount, "draw"); };
  PassBar bar{fmt::format("{} by pass: {}",
                          report.frames.size() > 1 ? fmt::format("Frame {}", frame.frame) : "The frame", words(whole)),
              !frame.time_basis                      ? "exact; their cost is unknown"
              : frame.time_basis == Basis::kMeasured ? "measured"
                                                     : "modelled, light run"};
  std::int64_t rest = whole;
  const auto add = [&](std::string name, std::int64_t amount) -> BarPart& {
    rest -= amount;
    return bar.parts.emplace_back(
        BarPart{std::move(name), words(amount), static_cast<double>(amount) / static_cast<double>(whole)});
  };
  for (const FrameByPass::Part* const part : largest) {
    BarPart& added =
        add(fmt::format("Pass {}{}{}", part->pass, part->name.empty() ? "" : ": ", part->name), part->amount);
    added.pass = part->pass;
    added.first_event = part->first_event;
  }
  if (frame.parts.size() > largest.size()) {
    add(countOf(frame.parts.size() - largest.size(), "other pass", "other passes"), rest);
  }
  return bar;
}

std::vector<const Finding*> findingsByWorth(const Report& report) {
  // A smaller cost than this is less worth acting on than a graver finding whose cost is unknown.
  constexpr std::int64_t kMuchNs = 10'000;
  const auto place = [](const Finding* finding) {
    const std::int64_t cost = finding->cost_ns.value_or(0);
    return std::pair(finding->rule->severity != Severity::kError, cost >= kMuchNs ? -cost : 0);
  };
  std::vector<const Finding*> findings;
  findings.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    findings.push_back(&finding);
  }
  std::stable_sort(findings.begin(), findings.end(), [&](const auto* a, const auto* b) { return place(a) < place(b); });
  return findings;
}

}  // namespace rollscope
