#include <algorithm>
#include <map>
#include <tuple>

#include "core/analysis/passes.h"
#include "core/analysis/rolls/habits.h"
#include "core/analysis/rolls/scheduler.h"
#include "core/analysis/rolls/state_weights.h"
#include "core/analysis/timing/group_timer.h"
#include "core/hardware/registers.h"

namespace rollscope {
namespace {

// Shares a block's lost cycles among its rolls. A stall that leaves the GPU idle is the work of all
// the rolls that filled the banks before it, so they take equal parts.
std::vector<double> lossByRow(const Block& block, const Schedule& schedule, std::size_t banks) {
  std::vector<double> loss(block.size());
  double idle = 0;
  for (const Stall& stall : schedule.stalls) {
    idle += static_cast<double>(stall.idle);
  }
  if (idle == 0 || schedule.totals.lost_cycles <= 0) {
    return loss;
  }
  const double scale = static_cast<double>(schedule.totals.lost_cycles) / idle;
  std::vector<std::uint32_t> rolls;
  auto stall = schedule.stalls.begin();
  for (std::uint32_t row = 0; row < block.size() && stall != schedule.stalls.end(); ++row) {
    if (block.has(row, kRolled) && block.counts(row)) {
      rolls.push_back(row);
    }
    for (; stall != schedule.stalls.end() && stall->event <= block.first_event + row; ++stall) {
      const std::size_t sharing = std::min(rolls.size(), banks);
      const double each =
          scale * static_cast<double>(stall->idle) / static_cast<double>(std::max<std::size_t>(sharing, 1));
      std::for_each(rolls.end() - sharing, rolls.end(), [&](std::uint32_t roll) { loss[roll] += each; });
    }
  }
  return loss;
}

class CausePass : public Pass {
 public:
  explicit CausePass(const ModelSettings& settings) : scheduler_(settings), banks_(settings.banks) {}

  void add(const Capture& capture, const Block& block) override {
    const auto schedule = block.rolls && capture.gpu != nullptr ? scheduler_.next(capture, block) : nullptr;
    if (!schedule) {
      return;
    }
    const std::vector<double> loss =
        lossByRow(block, *schedule, banks_ != 0 ? banks_ : usableBanks(capture.gpu->family).size());
    std::vector<Usage> usage(block.rolls->sets.size());
    for (std::size_t row = 0; row < block.size(); ++row) {
      if (block.has(row, kRolled) && block.counts(row)) {
        Usage& used = usage[block.rolls->change_set[row]];
        ++used.rolls;
        used.lost_cycles += loss[row];
      }
    }
    for (std::size_t set = 0; set < usage.size(); ++set) {
      if (usage[set].rolls > 0) {
        addSet(block.rolls->sets[set], usage[set]);
      }
    }
    if (!block.observed) {
      times_.add(block, schedule.get(), Basis::kModelled);
    }
    habits_.add(capture, block, loss);
    addGroups(block, block.events.label, loss, labels_);
    addGroups(block, block.events.pipeline, loss, pipelines_);
  }

  void finish(const Capture& capture, Report& report) const override {
    if (capture.gpu == nullptr || !report.counts.rolls) {
      return;
    }
    const RegisterTable& registers = RegisterTable::of(capture.gpu->family);
    report.habits = habits_.habits(capture);
    for (StateId state = 0; state < apiStates().size(); ++state) {
      if (causes_[state].rolls > 0) {
        Cause& cause = report.causes.emplace_back(causes_[state]);
        cause.state = state;
        cause.blamed_rolls = blamed_.weights[state];
        cause.lost_cycles = lost_.weights[state];
        for (RegisterId reg = 0; reg < pm4::kContextRegisters; ++reg) {
          if (written_[reg] > 0 && (registers[reg].states >> state & 1) != 0) {
            cause.registers.push_back(registers[reg].name);
          }
        }
      }
    }
    habits_.nameCalls(capture, report.causes);
    std::stable_sort(report.causes.begin(), report.causes.end(), [](const Cause& a, const Cause& b) {
      return std::tie(a.lost_cycles, a.blamed_rolls, a.rolls) > std::tie(b.lost_cycles, b.blamed_rolls, b.rolls);
    });
    report.labels = ranked(labels_, capture.info.api, [&](std::uint32_t id) { return capture.names.labelPath(id); });
    report.pipelines =
        ranked(pipelines_, capture.info.api, [&](std::uint32_t id) { return capture.names.pipelineName(id); });
    report.modelled_times = times_.result(capture.names);
    report.top_changed_registers = topRegisters(changed_, registers);
    report.top_written_registers = topRegisters(written_, registers);
  }

 private:
  struct Usage {
    std::uint64_t rolls = 0;
    double lost_cycles = 0;
  };
  struct Group {
    GroupCause totals;
    std::unique_ptr<StateWeights> blame;
  };
  using Groups = std::map<std::uint32_t, Group>;
  using RegisterCounts = std::array<std::uint64_t, pm4::kContextRegisters>;

  void addSet(const ChangeSet& set, const Usage& used) {
    forEachState(set.written_states, [&](StateId state) {
      const StateMask bit = StateMask{1} << state;
      Cause& cause = causes_[state];
      cause.rolls += used.rolls;
      cause.redundant += (set.changed_states & bit) == 0 ? used.rolls : 0;
      cause.wholly_redundant += set.changed_states == 0 ? used.rolls : 0;
      cause.sole_cause += set.changed_states == bit ? used.rolls : 0;
    });
    blamed_.share(set.blamedStates(), static_cast<double>(used.rolls));
    lost_.share(set.blamedStates(), used.lost_cycles);
    for (const RegisterId reg : set.written) {
      written_[reg] += used.rolls;
    }
    for (const RegisterId reg : set.changed) {
      changed_[reg] += used.rolls;
    }
  }

  static void addGroups(const Block& block, const std::vector<std::uint32_t>& ids, const std::vector<double>& loss,
                        Groups& groups) {
    auto entry = groups.end();
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (ids[row] == 0 || !block.isDraw(row) || !block.counts(row)) {
        continue;
      }
      if (entry == groups.end() || entry->first != ids[row]) {
        entry = groups.try_emplace(ids[row]).first;
      }
      Group& group = entry->second;
      ++group.totals.draws;
      if (block.has(row, kRolled)) {
        ++group.totals.rolls;
        group.totals.redundant += static_cast<std::uint64_t>(block.has(row, kRedundant));
        group.totals.lost_cycles += loss[row];
        if (!group.blame) {
          group.blame = std::make_unique<StateWeights>();
        }
        group.blame->share(block.rolls->setOf(row).blamedStates(), 1 + loss[row]);
      }
    }
  }

  template <typename NameOf>
  static std::vector<GroupCause> ranked(const Groups& groups, Api api, NameOf name_of) {
    std::vector<GroupCause> out;
    for (const auto& [id, group] : groups) {
      GroupCause& cause = out.emplace_back(group.totals);
      cause.id = id;
      cause.name = name_of(id);
      cause.states = group.blame ? group.blame->heaviestIn(api) : 0;
    }
    std::stable_sort(out.begin(), out.end(), [](const GroupCause& a, const GroupCause& b) {
      return std::tie(a.lost_cycles, a.rolls) > std::tie(b.lost_cycles, b.rolls);
    });
    return out;
  }

  static std::vector<RegisterCount> topRegisters(const RegisterCounts& counts, const RegisterTable& registers) {
    constexpr std::size_t kListed = 10;
    std::vector<RegisterCount> out;
    for (RegisterId reg = 0; reg < pm4::kContextRegisters; ++reg) {
      if (counts[reg] > 0) {
        out.push_back({registers[reg].name, counts[reg]});
      }
    }
    std::sort(out.begin(), out.end(), [](const RegisterCount& a, const RegisterCount& b) {
      return std::tie(b.rolls, a.name) < std::tie(a.rolls, b.name);
    });
    out.resize(std::min(out.size(), kListed));
    return out;
  }

  Scheduler scheduler_;
  std::size_t banks_;
  std::array<Cause, 64> causes_;
  StateWeights blamed_;
  StateWeights lost_;
  RegisterCounts written_{};
  RegisterCounts changed_{};
  GroupTimer times_;
  HabitFinder habits_;
  Groups labels_;
  Groups pipelines_;
};

}  // namespace

std::unique_ptr<Pass> makeCausePass(const ModelSettings& settings) { return std::make_unique<CausePass>(settings); }

}  // namespace rollscope
