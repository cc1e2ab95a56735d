#include "core/analysis/kernels/kernel_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

#include "core/analysis/kernels/shader_source.h"

namespace rollscope::races {
namespace {

using hazards::FaultKind;

constexpr std::size_t kMostFaultsInWords = 3;

// The recorder compares each invocation with the first to end, which may be one of those that left early.
std::string describeBarrier(const hazards::Fault& fault) {
  const bool are_fewer = fault.kind == FaultKind::kFewerBarriers;
  const std::uint32_t absent =
      are_fewer ? fault.invocations_in_group : fault.limit - std::min(fault.limit, fault.invocations_in_group);
  return fmt::format("{} of the {} invocations of workgroup {} {} the barrier{}", absent, fault.limit, fault.site.group,
                     absent == 1 ? "misses" : "miss", fault.value == (are_fewer ? 0U : 1U) ? "" : " at least once");
}

std::string describeFault(const hazards::Fault& fault, const SourceSite& site) {
  const std::string variable = site.variable.empty() ? "a variable" : '`' + site.variable + '`';
  const std::string act =
      fmt::format("invocation {} of workgroup {} {}", fault.site.invocation, fault.site.group,
                  site.access == "read" ? "reads" : (site.access == "write" ? "writes" : "updates"));
  const std::string tally =
      fault.invocations > 1 ? fmt::format(" ({} go wrong there)", countOf(fault.invocations, "invocation")) : "";
  const auto as_signed = static_cast<std::int32_t>(fault.value);
  const std::string index =
      as_signed < 0 ? fmt::format("{} (that is, {})", fault.value, as_signed) : fmt::to_string(fault.value);
  switch (fault.kind) {
    case FaultKind::kIndex:
    case FaultKind::kClamped:
      return fmt::format("{} element {} of {}, which has {}{}{}", act, index, variable, formatCount(fault.limit),
                         fault.kind == FaultKind::kClamped ? ", and so gets the last, since WGSL clamps the index" : "",
                         tally);
    case FaultKind::kBytes:
      return fmt::format("{} {} up to byte {}, but only {} are bound{}", act, variable, fault.value - 1,
                         countOf(fault.limit, "byte"), tally);
    case FaultKind::kAddress:
      return fmt::format("{} {} at address {:#x}, which lies in no buffer{}", act, variable,
                         std::uint64_t{fault.limit} << 32 | fault.value, tally);
    case FaultKind::kCoordinate:
      return fmt::format("{} {} at coordinate {}, on an axis of {}{}", act, variable, as_signed,
                         countOf(fault.limit, "texel"), tally);
    case FaultKind::kUninitialised:
      return fmt::format("{} word {} of shared {} before anything has written it{}", act, fault.value, variable, tally);
    case FaultKind::kFewerBarriers:
    case FaultKind::kMoreBarriers:
      return describeBarrier(fault);
  }
  return act + " " + variable;
}

const char* remedyForFault(const Rule& rule) {
  if (&rule == &kUninitialisedRead) {
    return "Shared memory starts with whatever was there before. Write it, and pass a barrier(), before the first read "
           "or atomic.";
  }
  if (&rule == &kDivergentBarrier) {
    return "Every invocation of a workgroup must pass each barrier() equally often. In place of an early return or a "
           "branch around it, guard the accesses.";
  }
  return "Compare the index with the length first, and clamp an unsigned index before subtracting from it: max(i, 1) - "
         "1. What such an access does depends on the device and its robustness features.";
}

}  // namespace

const Rule& ruleOf(FaultKind kind) {
  if (kind == FaultKind::kFewerBarriers || kind == FaultKind::kMoreBarriers) {
    return kDivergentBarrier;
  }
  return kind == FaultKind::kUninitialised ? kUninitialisedRead : kOutOfBounds;
}

void KernelFaults::add(const DispatchView& view) {
  if (view.checksRun() == 0) {
    return;
  }
  std::set<const Rule*> counted;
  for (const hazards::Fault& fault : view.check->faults) {
    const Rule& rule = ruleOf(fault.kind);
    PipelineFaults& faults = pipelines_[{view.pipeline, rule.id}];
    if (faults.rule == nullptr) {
      faults = {&rule, view.shader()};
    }
    if (counted.insert(&rule).second && ++faults.dispatches <= kMaxFindingEvents) {
      faults.events.push_back(view.event);
    }
    if (faults.examples.size() < kMostIncidents) {
      faults.examples.try_emplace(fault.site.word, fault);
    }
  }
}

std::vector<Finding> KernelFaults::findings(const Capture& capture) const {
  std::vector<Finding> found;
  for (const auto& [key, faults] : pipelines_) {
    const std::string pipeline = capture.names.pipelineName(key.first);
    Finding finding{
        .rule = faults.rule,
        .subjects = {pipeline},
        .basis = Basis::kMeasured,
        .message = fmt::format("In {} of {}", countOf(faults.dispatches, "dispatch", "dispatches"), pipeline),
        .remedy = remedyForFault(*faults.rule),
        .events = faults.events,
        .details = {{"count", "", static_cast<std::int64_t>(faults.dispatches)}, {"pipeline", "", pipeline}}};
    const ShaderSource source(capture, faults.shader);
    for (const auto& [word, fault] : faults.examples) {
      const std::size_t incident = finding.sites.size();
      SourceSite& site = finding.sites.emplace_back(source.siteOf(fault.site, incident));
      finding.message +=
          incident < kMostFaultsInWords ? (incident == 0 ? ", " : "; ") + describeFault(fault, site) : "";
      if (faults.rule == &kDivergentBarrier) {
        site.invocation.reset();
      }
    }
    finding.message += finding.sites.size() > kMostFaultsInWords
                           ? fmt::format("; and so on at {} in all.", countOf(finding.sites.size(), "place"))
                           : ".";
    adviseOnDebugInfo(finding);
    found.push_back(std::move(finding));
  }
  return found;
}

}  // namespace rollscope::races
