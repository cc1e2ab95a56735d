// How each kernel's waves differ between two traces.
#include <map>
#include <optional>
#include <utility>

#include "core/analysis/instructions/timing_tables.h"

namespace rollscope::isa {
namespace {

// The kernels of one name in one trace.
struct KernelSide {
  double waves = 0;
  double cycles = 0;
  double hits = 0;
  std::string_view bound;

  std::optional<double> perWave(double KernelSide::*sum) const {
    return waves > 0 ? std::optional(this->*sum / waves) : std::nullopt;
  }
};

struct KernelChange {
  std::string name;
  KernelSide before, after;
};

std::vector<KernelChange> pairKernels(const Timing* before, const Timing* after) {
  std::vector<KernelChange> changes;
  std::map<std::string_view, std::size_t> row_of_name;
  for (const auto& [timing, side] :
       {std::pair(before, &KernelChange::before), std::pair(after, &KernelChange::after)}) {
    for (std::size_t index = 0; timing != nullptr && index < timing->kernels.size(); ++index) {
      const KernelTiming& kernel = timing->kernels[index];
      const auto [entry, is_new] = row_of_name.try_emplace(kernel.name, changes.size());
      KernelSide& sums = (is_new ? changes.emplace_back(KernelChange{kernel.name}) : changes[entry->second]).*side;
      sums.waves += static_cast<double>(kernel.waves.size());
      sums.cycles += static_cast<double>(kernel.wave_cycles);
      sums.hits += static_cast<double>(kernel.hits());
      sums.bound = sums.bound.empty() ? kernel.bound.id : sums.bound;
    }
  }
  // A lone kernel is the same one, though a change may have renamed it.
  if (changes.size() == 2 && changes[0].after.waves == 0 && changes[1].before.waves == 0 &&
      changes[0].before.waves > 0 && changes[1].after.waves > 0) {
    return {{changes[0].name + " -> " + changes[1].name, changes[0].before, changes[1].after}};
  }
  return changes;
}

}  // namespace

Table timingChanges(const Timing* before, const Timing* after) {
  using enum Unit;
  using Row = const KernelChange&;
  using Side = KernelSide KernelChange::*;
  constexpr Side kBefore = &KernelChange::before;
  constexpr Side kAfter = &KernelChange::after;
  const auto mean = [](Side side, double KernelSide::*sum) {
    return [=](Row row) { return (row.*side).perWave(sum); };
  };
  const auto bound = [](Side side) {
    return [=](Row row) { return (row.*side).waves > 0 ? Cell((row.*side).bound) : Cell(); };
  };
  const auto waves = [](Side side) { return [=](Row row) { return (row.*side).waves; }; };
  Table table = tableOf<KernelChange>(
      pairKernels(before, after),
      {{{"name", "Kernel"}, &KernelChange::name},
       {{"cycles_before", "Cycles", kCount, "", Basis::kMeasured}, mean(kBefore, &KernelSide::cycles)},
       {{"cycles_after", "then", kCount}, mean(kAfter, &KernelSide::cycles)},
       {{.key = "cycles_change", .title = "Change", .unit = kCount, .is_change = true},
        [](Row row) {
          const auto was = row.before.perWave(&KernelSide::cycles);
          const auto now = row.after.perWave(&KernelSide::cycles);
          return was && now ? Cell(*now - *was) : Cell();
        }},
       {{"instructions_before", "Instructions", kCount}, mean(kBefore, &KernelSide::hits)},
       {{"instructions_after", "then", kCount}, mean(kAfter, &KernelSide::hits)},
       {{"waves_before", "Waves", kCount}, waves(kBefore)},
       {{"waves_after", "then", kCount}, waves(kAfter)},
       {{"bound_before", "Bound"}, bound(kBefore)},
       {{"bound_after", "then"}, bound(kAfter)}});
  table.title = "The mean traced wave of each kernel";
  return table;
}

}  // namespace rollscope::isa
