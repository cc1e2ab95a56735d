#include "core/analysis/waves/trace_facts.h"

#include <fmt/format.h>

namespace rollscope::trace {
namespace {

Fact countFact(std::string key, std::string label, std::uint64_t count) {
  return {std::move(key), std::move(label), static_cast<std::int64_t>(count)};
}

Fact::Group instructionFacts(const ThreadTrace& trace) {
  Fact::Group facts;
  const auto totals = trace.instructionTotals();
  for (std::size_t category = 0; category < totals.size(); ++category) {
    if (totals[category] != 0) {
      const std::string name(sqtt::categoryName(static_cast<sqtt::Category>(category)));
      facts.push_back(countFact(name, name, totals[category]));
    }
  }
  return facts;
}

Fact::List engineFacts(const ThreadTrace& trace) {
  constexpr auto kAlignments = std::to_array<const char*>({"none", "reference clock", "commands"});
  Fact::List engines;
  for (const Engine& engine : trace.engines) {
    engines.push_back({"", "",
                       Fact::Group{countFact("frame", "", engine.frame),
                                   countFact("se", "", engine.shader_engine),
                                   countFact("waves", "", engine.stream.waves.size()),
                                   countFact("cycles", "", engine.stream.end_cycles),
                                   countFact("lost_packets", "", engine.stream.lost_packets.count),
                                   {"aligned_by", "", kAlignments[static_cast<std::size_t>(engine.alignment)]}}});
  }
  return engines;
}

void addCheck(const std::string& key, const char* label, const ContextCheck& check, Fact::Group& facts) {
  facts.push_back({key, "", Fact::Group{countFact("tried", "", check.tried), countFact("failed", "", check.failed)}});
  std::string outcome = check.tried == 0 ? "nothing to check" : "holds at " + countOf(check.tried, "draw");
  if (check.failed != 0) {
    outcome = fmt::format("fails at {} of {}, first at event {}", formatCount(check.failed),
                          countOf(check.tried, "draw"), check.first_failure);
  }
  facts.push_back({"", label, outcome});
}

Fact::Group checkFacts(const ThreadTrace& trace) {
  Fact::Group facts{{"passed", "", trace.checks.failures() == 0}};
  addCheck("write_ids", "Writes carry their draw's context ID", trace.checks.write_ids, facts);
  addCheck("bank_reuse", "No bank is reused while its waves run", trace.checks.bank_reuse, facts);
  facts.push_back(countFact("approximate_waves", "", trace.approximate_waves));
  facts.push_back({"", "Draw times",
                   trace.approximate_waves == 0
                       ? "from each stage's draw boundaries"
                       : fmt::format("approximate: {} of the waves are given to the latest draw",
                                     formatShare(trace.approximate_waves, trace.graphics_waves))});
  facts.push_back({"", "Status", "reading draws and contexts is unconfirmed on real graphics traces"});
  return facts;
}

}  // namespace

Fact::Group traceSections(const ThreadTrace& trace) {
  std::uint64_t traced_waves = 0;
  for (const Engine& engine : trace.engines) {
    traced_waves += engine.stream.traced_waves.size();
  }
  const std::string_view clock_basis = trace.clock_measured ? "measured" : "assumed";
  Fact::Group facts{
      {"basis", "Waves and cycles", std::string(basisName(Basis::kMeasured))},
      countFact("", "Engine streams", trace.engines.size()),
      {"", "Shader clock", fmt::format("{} MHz, {}", formatCount((trace.clock.hz + 500'000) / 1'000'000), clock_basis)},
      {"clock_hz", "", trace.clock.hz},
      {"clock_measured", "", trace.clock_measured},
      {"engines", "", engineFacts(trace)},
      countFact("traced_waves", "Waves with instructions", traced_waves)};
  Fact::Group for_people;
  // In JSON a group lies within its parent; for people it is a section of its own.
  const auto add = [&](Fact::Group& parent, const Fact& group, bool known) {
    parent.push_back(known ? Fact{group.key, "", group.value} : Fact{group.key, ""});
    if (known) {
      for_people.push_back({"", group.label, group.value});
    }
  };
  add(facts, {"checks", "Context checks", checkFacts(trace)}, trace.banks_used > 0);
  add(facts, {"instructions", "Instructions of traced waves", instructionFacts(trace)}, traced_waves > 0);
  Fact::Group system;
  for (const Fact& group : trace.system) {
    add(system, group, true);
  }
  Fact::Group sections{{"trace", "Thread trace", facts}, {"system", "", system}};
  sections.insert(sections.end(), for_people.begin(), for_people.end());
  return sections;
}

std::string verdictObstacle(const ThreadTrace& trace) {
  const auto& [write_ids, bank_reuse] = trace.checks;
  std::string cause;
  if (write_ids.failed != 0) {
    cause = fmt::format("the context IDs on register writes disagree with {}, first at event {}",
                        countOf(write_ids.failed, "draw"), write_ids.first_failure);
  }
  if (bank_reuse.failed != 0) {
    cause += fmt::format("{}a bank is reused while its waves run at {}, first at event {}",
                         cause.empty() ? "" : ", and ", countOf(bank_reuse.failed, "draw"), bank_reuse.first_failure);
  }
  if (!cause.empty()) {
    return fmt::format(
        "The verdict is withheld: {}. Rollscope may be misreading this trace; docs/amd-captures.md says how to send it "
        "in.",
        cause);
  }
  return trace.graphics_waves == 0
             ? "The verdict is withheld: no wave in the trace belongs to a draw, so how busy the GPU was is unknown."
             : "";
}

const char* categoryWords(std::size_t category) {
  constexpr std::array<const char*, sqtt::kCategoryCount> kWords = {
      "Scalar ALU",  "Scalar memory",    "Vector ALU",     "Vector memory",      "Flat memory", "Local data share",
      "Ray tracing", "Waits and no-ops", "Branches taken", "Branches not taken", "Messages",    "Traps"};
  return kWords.at(category);
}

std::string queueName(std::uint8_t queue) {
  if (queue >= sqtt::kFirstComputeQueue) {
    return fmt::format("Compute pipe {}", queue - sqtt::kFirstComputeQueue);
  }
  return queue == sqtt::kGraphicsQueue ? "Graphics pipe" : fmt::format("Graphics pipe {}", queue);
}

}  // namespace rollscope::trace
