#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/analysis/kernels/blind_spots.h"
#include "core/analysis/kernels/host_races.h"
#include "core/analysis/kernels/kernel_faults.h"
#include "core/analysis/kernels/missing_barriers.h"
#include "core/analysis/kernels/proved_races.h"
#include "core/analysis/kernels/race_hints.h"
#include "core/analysis/passes.h"
#include "core/base/safe_text.h"

namespace rollscope::races {
namespace {

struct RuleBit {
  const Rule* rule;
  std::uint32_t bit;
};

constexpr std::array<RuleBit, 7> kRuleBits{{{&kMissingBarrier, kCheckOrder},
                                            {&kPossibleRace, kCheckIndices},
                                            {&kWorkgroupRace, hazards::kCheckRaces},
                                            {&kOutOfBounds, hazards::kCheckBounds},
                                            {&kUninitialisedRead, hazards::kCheckInitialised},
                                            {&kDivergentBarrier, hazards::kCheckBarriers},
                                            {&kHostRace, hazards::kCheckHost}}};

class RacePass final : public Pass {
 public:
  std::vector<const Rule*> rules() const override {
    std::vector<const Rule*> all(kRuleBits.size());
    std::transform(kRuleBits.begin(), kRuleBits.end(), all.begin(), [](const RuleBit& each) { return each.rule; });
    return all;
  }

  void add(const Capture& capture, const Block& block) override {
    for (const ExecutionRecord& record : block.executions) {
      has_records_ = true;
      if (auto located = locateExecution(block, record)) {
        addExecution(capture, std::make_shared<const LocatedExecution>(std::move(*located)));
      } else if (damage_.empty()) {
        damage_ = fmt::format("a record of frame {} is unreadable: {}", block.frame, located.error().message);
      }
    }
    for (std::size_t row = 0; row < block.size(); ++row) {
      dispatches_ += isProgramDispatch(block, row) && block.counts(row) ? 1 : 0;
    }
  }

  void finish(const Capture& capture, Report& report) const override {
    const bool saw_no_dispatch =
        dispatches_ == 0 && report.counts.dispatches && capture.info.timing != rscap::Timing::kNone;
    if (!has_records_ && !saw_no_dispatch) {
      return;
    }
    MissingBarriers barriers = barriers_;
    barriers.flush();
    for (const auto& finding : {barriers.finding(capture), host_.finding(capture)}) {
      if (finding) {
        report.findings.push_back(*finding);
      }
    }
    for (const auto& findings :
         {proved_.findings(capture), faults_.findings(capture), hints_.findings(capture.names)}) {
      report.findings.insert(report.findings.end(), findings.begin(), findings.end());
    }
    const auto cover = [&](const Rule& rule, const Tally& tally, bool overflowed) {
      if (tally.in_full == dispatches_ && damage_.empty() && !overflowed) {
        report.setCoverage(rule, Coverage::kChecked);
      } else if (tally.at_all > 0) {
        report.setCoverage(
            rule, Coverage::kPartly,
            fmt::format(
                "{} of {} had something that it does not follow, which the table `unchecked` lists",
                formatCount(overflowed || tally.in_full >= dispatches_ ? dispatches_ : dispatches_ - tally.in_full),
                countOf(dispatches_, "dispatch", "dispatches")));
      }
    };
    for (std::size_t index = 0; index < kRuleBits.size(); ++index) {
      const auto [rule, bit] = kRuleBits[index];
      // The host can race with copies too, so a capture without dispatches says nothing of it.
      if (bit == hazards::kCheckHost && !unwatched_.empty() && tallies_[index].at_all > 0) {
        report.setCoverage(*rule, Coverage::kPartly, unwatched_.begin()->first);
      } else if (bit != hazards::kCheckHost || watches_host_) {
        cover(*rule, tallies_[index], bit == kCheckOrder && barriers.hasOverflowed());
      }
    }
    if (has_records_) {
      report.sections.push_back(section(capture.names, barriers.hasOverflowed()));
    }
  }

 private:
  // The dispatches that were checked for a rule.
  struct Tally {
    std::uint64_t at_all = 0;
    std::uint64_t in_full = 0;

    void add(bool checked, bool fully) {
      at_all += checked ? 1 : 0;
      in_full += checked && fully ? 1 : 0;
    }
  };

  void addExecution(const Capture& capture, std::shared_ptr<const LocatedExecution> located) {
    const hazards::HostWatch& watch = located->execution->host;
    watches_host_ |= watch.chosen;
    if (!watch.unwatched_reason.empty()) {
      unwatched_[validUtf8(watch.unwatched_reason)] += located->places.size();
    }
    for (std::size_t index = 0; index < located->places.size(); ++index) {
      if (const DispatchView view = located->dispatch(index); view.counts) {
        addDispatch(capture, view);
      }
    }
    host_.add(*located);
    barriers_.add(std::move(located));
  }

  void addDispatch(const Capture& capture, const DispatchView& view) {
    const std::vector<BufferRaces> races = racesOf(view);
    proved_.add(view, races);
    faults_.add(view);
    std::vector<BlindSpot> spots = blindSpotsOf(view, races);
    if (!hints_.add(capture, view, races)) {
      spots.push_back({"its indices", "its SPIR-V is missing from the capture, or unreadable", kCheckIndices});
    }
    std::uint32_t hidden = 0;
    std::uint32_t buffers_hidden = 0;
    for (BlindSpot& spot : spots) {
      hidden |= spot.hides_from;
      buffers_hidden |= spot.hides_buffers ? spot.hides_from : 0;
      ++blind_spots_[{view.pipeline, std::move(spot)}];
    }
    const std::uint32_t run =
        view.checksRun() | (view.shader().unread_reason.empty() ? kCheckOrder | kCheckIndices : 0);
    traced_ += (buffers_hidden & kCheckOrder) == 0 ? 1 : 0;
    shadowed_ += (run & ~buffers_hidden & hazards::kCheckRaces) != 0 ? 1 : 0;
    for (std::size_t index = 0; index < kRuleBits.size(); ++index) {
      tallies_[index].add((run & kRuleBits[index].bit) != 0, (hidden & kRuleBits[index].bit) == 0);
    }
  }

  Fact section(const Names& names, bool overflowed) const {
    struct Unchecked {
      std::string pipeline, what, reason;
      std::uint64_t dispatches;
    };
    std::vector<Unchecked> unchecked;
    const auto list = [&](const std::string& pipeline, const BlindSpot& spot, std::uint64_t dispatches) {
      unchecked.push_back({pipeline, spot.what, spot.reason, dispatches});
    };
    for (const auto& [key, dispatches] : blind_spots_) {
      list(names.pipelineName(key.first), key.second, dispatches);
    }
    for (const auto& [reason, dispatches] : unwatched_) {
      list("any", {"the host's accesses", reason}, dispatches);
    }
    if (!damage_.empty()) {
      list("any", {"some dispatches", damage_}, dispatches_ - std::min(traced_, dispatches_));
    }
    if (overflowed) {
      list("any", {"barriers after old accesses", "thousands of buffer ranges were in use at once"}, dispatches_);
    }
    Fact::Group facts{
        {"traced_dispatches", "Dispatches checked for missing barriers", static_cast<std::int64_t>(traced_)},
        {"shadowed_dispatches", "Dispatches checked for races", static_cast<std::int64_t>(shadowed_)}};
    Table table = tableOf<Unchecked>(std::move(unchecked),
                                     {{{"pipeline", "Pipeline"}, &Unchecked::pipeline},
                                      {{"what", "What"}, &Unchecked::what},
                                      {{"reason", "Why"}, &Unchecked::reason},
                                      {{"dispatches", "Dispatches", Unit::kCount}, &Unchecked::dispatches}});
    table.id = "unchecked";
    facts.push_back({"unchecked", "Unchecked", std::move(table)});
    return {"races", "Races", std::move(facts)};
  }

  MissingBarriers barriers_;
  ProvedRaces proved_;
  KernelFaults faults_;
  HostRaces host_;
  RaceHints hints_;
  std::map<std::pair<PipelineId, BlindSpot>, std::uint64_t> blind_spots_;
  bool has_records_ = false;
  std::string damage_;
  std::uint64_t dispatches_ = 0;
  std::uint64_t traced_ = 0;
  std::array<Tally, kRuleBits.size()> tallies_;
  bool watches_host_ = false;
  std::map<std::string, std::uint64_t> unwatched_;  // the dispatches for each reason
  std::uint64_t shadowed_ = 0;
};

}  // namespace

}  // namespace rollscope::races

std::unique_ptr<rollscope::Pass> rollscope::makeRacePass(const ModelSettings& /*settings*/) {
  return std::make_unique<races::RacePass>();
}
