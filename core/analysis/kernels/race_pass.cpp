#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/analysis/kernels/blind_spots.h"
#include "core/analysis/kernels/missing_barriers.h"
#include "core/analysis/kernels/proved_races.h"
#include "core/analysis/kernels/race_hints.h"
#include "core/analysis/passes.h"

namespace rollscope::races {
namespace {

class RacePass final : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kMissingBarrier, &kPossibleRace, &kWorkgroupRace}; }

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
    const bool saw_no_dispatch = dispatches_ == 0 && capture.info.timing != rscap::Timing::kNone;
    if (!has_records_ && !saw_no_dispatch) {
      return;
    }
    MissingBarriers barriers = barriers_;
    barriers.flush();
    if (auto finding = barriers.finding(capture.names)) {
      report.findings.push_back(std::move(*finding));
    }
    for (const auto& findings : {proved_.findings(capture.names), hints_.findings(capture.names)}) {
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
    cover(kMissingBarrier, for_barriers_, barriers.hasOverflowed());
    cover(kPossibleRace, for_hints_, false);
    cover(kWorkgroupRace, for_proof_, false);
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
    for (std::size_t index = 0; index < located->places.size(); ++index) {
      const DispatchView view = located->dispatch(index);
      if (!view.counts) {
        continue;
      }
      const std::vector<BufferRaces> races = racesOf(view);
      proved_.add(view, races);
      const bool compared = hints_.add(capture, view, races);
      std::vector<BlindSpot> spots = blindSpotsOf(view);
      const auto hidden = [&](bool BlindSpot::*what) {
        return std::any_of(spots.begin(), spots.end(), std::mem_fn(what));
      };
      const bool traced = !hidden(&BlindSpot::hides_from_barrier_check);
      const bool shadowed = view.check != nullptr && !hidden(&BlindSpot::hides_from_proof);
      const bool was_read = view.shader().unread_reason.empty();
      traced_ += traced ? 1 : 0;
      shadowed_ += shadowed ? 1 : 0;
      for_barriers_.add(was_read, traced && !hidden(&BlindSpot::hides_images));
      for_hints_.add(was_read, traced && compared && !hidden(&BlindSpot::hides_images));
      for_proof_.add(view.check != nullptr && view.check->unchecked_reason.empty(),
                     shadowed && !hidden(&BlindSpot::hides_images) && !hidden(&BlindSpot::hides_within_workgroup));
      if (!compared) {
        spots.push_back({"its indices", "its SPIR-V is missing from the capture, or unreadable"});
      }
      for (BlindSpot& spot : spots) {
        ++blind_spots_[{view.pipeline, std::move(spot)}];
      }
    }
    barriers_.add(std::move(located));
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
    if (!damage_.empty()) {
      list("any", {"some dispatches", damage_}, dispatches_ - std::min(traced_, dispatches_));
    }
    if (overflowed) {
      list("any", {"barriers after old accesses", "thousands of buffer ranges were in use at once"}, dispatches_);
    }
    Fact::Group facts{
        {"traced_dispatches", "Dispatches checked for missing barriers", static_cast<std::int64_t>(traced_)},
        {"shadowed_dispatches", "Dispatches checked with --check-races", static_cast<std::int64_t>(shadowed_)}};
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
  RaceHints hints_;
  std::map<std::pair<PipelineId, BlindSpot>, std::uint64_t> blind_spots_;
  bool has_records_ = false;
  std::string damage_;
  std::uint64_t dispatches_ = 0;
  std::uint64_t traced_ = 0;
  Tally for_barriers_;
  Tally for_hints_;
  Tally for_proof_;
  std::uint64_t shadowed_ = 0;
};

}  // namespace

}  // namespace rollscope::races

std::unique_ptr<rollscope::Pass> rollscope::makeRacePass(const ModelSettings& /*settings*/) {
  return std::make_unique<races::RacePass>();
}
