#include "core/analysis/rolls/stall_model.h"

#include <algorithm>
#include <utility>

#include "core/hardware/calibration.h"

namespace rollscope {
namespace {

constexpr std::uint64_t kUnknownAreaPixels = 1920 * 1080;

// About two seconds. The cap keeps sums within 64 bits whatever a file claims.
constexpr std::uint64_t kMaxWorkCycles = std::uint64_t{1} << 32;

Shading shadingOf(const Block& block, std::size_t row) {
  return block.parts ? valueAt(block.parts->shading, row) : Shading();
}

// A loop may run any number of times, but a shader without one is at its slowest when each wave runs alone.
std::uint64_t heavyShading(const Shading& shading, std::uint64_t factor) {
  return (shading.cycles - shading.straight) * factor +
         std::min<std::uint64_t>(shading.straight * factor, shading.unhidden);
}

}  // namespace

std::string_view limitName(Limit limit) {
  constexpr std::string_view kNames[kLimits] = {"geometry", "pixels", "shading", "rolls", "barriers", "draw calls"};
  return kNames[static_cast<std::size_t>(limit)];
}

ModelSettings ModelSettings::forGpu(const Gpu& gpu) const {
  ModelSettings settled = *this;
  settled.takes_calibration = false;
  if (const auto found = takes_calibration ? storedCalibration(gpu).value_or(std::nullopt) : std::nullopt) {
    settled.retire_latency_cycles = found->retire_latency_cycles;
    settled.issue_cycles = found->issue_cycles;
  }
  return settled;
}

bool ModelSettings::hurts(const RunTotals& run) const {
  return run.lost_cycles > 0 && run.lost_cycles >= hurt_cycles &&
         static_cast<double>(run.lost_cycles) >= hurt_share * static_cast<double>(run.total_cycles);
}

Verdict ModelSettings::verdict(const RunTotals& light, const RunTotals& heavy) const {
  return static_cast<Verdict>(static_cast<int>(hurts(light)) + static_cast<int>(hurts(heavy)));
}

std::vector<ModelStep> recordedSteps(const Block& block) {
  std::vector<ModelStep> steps(block.size());
  for (std::uint32_t row = 0; row < steps.size(); ++row) {
    steps[row] = {row, block.has(row, kRolled)};
  }
  return steps;
}

StallModel::StallModel(const Gpu& gpu, const ModelSettings& settings, Run run)
    : gpu_(gpu), settings_(settings.forGpu(gpu)), run_(run) {
  const std::vector<std::uint8_t> banks = rollscope::usableBanks(gpu.family);
  held_.resize(settings.banks != 0 ? settings.banks : banks.size());
  for (std::size_t slot = 0; slot < held_.size(); ++slot) {
    held_[slot].span.bank = held_.size() <= banks.size() ? banks[slot] : slot + 1;
  }
}

Schedule StallModel::schedule(const Block& block, std::span<const ModelStep> steps) {
  Schedule out{.clock = {gpu_.clockHz()}};
  out.start.resize(block.size());
  out.end.resize(block.size());
  out.bank.resize(block.size());
  out.totals = advance<true>(block, steps, &out);
  const auto by_event = [](const Stall& a, const Stall& b) { return a.event < b.event; };
  if (!std::is_sorted(out.stalls.begin(), out.stalls.end(), by_event)) {
    std::sort(out.stalls.begin(), out.stalls.end(), by_event);
  }
  return out;
}

RunTotals StallModel::totals(const Block& block, std::span<const ModelStep> steps) {
  return advance<false>(block, steps, nullptr);
}

std::optional<ContextSpan> StallModel::openContext() const {
  return drew_ ? std::optional(held_[current_].span) : std::nullopt;
}

// A frame starts when the one before has retired, so every bank is free.
void StallModel::startFrame(std::uint32_t frame) {
  frame_ = frame;
  pipe_.now = pipe_.done = pipe_.retired;
  unlimited_ = pipe_;
  current_ = 0;
  drew_ = false;
}

void StallModel::execute(Pipe& pipe, std::int64_t work) const {
  pipe.done = std::max(pipe.now, pipe.done) + work;
  pipe.retired = pipe.done + settings_.retire_latency_cycles;
  pipe.now += settings_.issue_cycles;
}

std::int64_t StallModel::workCycles(const Block& block, std::size_t row) const {
  const rscap::Commands& events = block.events;
  if (block.has(row, kCyclesGiven)) {
    return block.rolls->cycles[row];
  }
  const auto bounded = [](std::uint64_t cycles) { return std::clamp<std::uint64_t>(cycles, 1, kMaxWorkCycles); };
  if (!block.isDraw(row)) {
    return bounded(std::min<std::uint64_t>(std::uint64_t{events.size_x[row]} * events.size_y[row], ~0U) *
                   events.size_z[row]);
  }
  // Sizes nearly always fit 32 bits, where division is several times as fast.
  const auto divide = [](std::uint64_t amount, std::uint32_t rate) {
    return amount >> 32 == 0 ? std::uint64_t{static_cast<std::uint32_t>(amount) / rate} : amount / rate;
  };
  const std::uint64_t geometry = divide(events.primitives[row], gpu_.shader_engines);
  if (block.has(row, rscap::kCounted)) {
    const std::uint64_t light = bounded(std::max(geometry, divide(events.fragments[row], gpu_.pixelsPerCycle())));
    if (const Shading shading = shadingOf(block, row); shading.cycles != 0) {
      return bounded(std::max<std::uint64_t>(
          light, run_ == Run::kLight ? shading.cycles : heavyShading(shading, settings_.shader_cost)));
    }
    return run_ == Run::kLight ? light : bounded(light * settings_.shader_cost);
  }
  if (run_ == Run::kLight) {
    return bounded(geometry);
  }
  const std::uint32_t area = block.rolls->area[row];
  return bounded(std::max(geometry, divide(area != 0 ? area : kUnknownAreaPixels, gpu_.pixelsPerCycle())));
}

Limit StallModel::workLimit(const Block& block, std::size_t row) const {
  const std::uint64_t geometry = block.events.primitives[row] / gpu_.shader_engines;
  const std::uint64_t pixels = valueAt(block.events.fragments, row) / gpu_.pixelsPerCycle();
  if (shadingOf(block, row).cycles > std::max(geometry, pixels)) {
    return Limit::kShading;
  }
  return pixels > geometry ? Limit::kPixels : Limit::kGeometry;
}

template <bool Detailed>
[[gnu::flatten]] RunTotals StallModel::advance(const Block& block, std::span<const ModelStep> steps, Schedule* out) {
  if (frame_ != block.frame) {
    if (Detailed && drew_) {
      out->contexts.push_back(held_[current_].span);
    }
    startFrame(block.frame);
  }
  // An event that counts adds what the last retirement moves by, here and with banks enough.
  RunTotals totals;
  bool counting = false;
  const auto count = [&](bool from_here) {
    if (std::exchange(counting, from_here) != from_here) {
      const int sign = from_here ? -1 : 1;
      totals.total_cycles += sign * pipe_.retired;
      totals.lost_cycles += sign * (pipe_.retired - unlimited_.retired);
    }
  };
  const bool narrowed = block.narrowed;
  count(true);
  for (const auto [row, rolls] : steps) {
    if (narrowed) {
      count(block.counts(row));
    }
    if (block.events.kind[row] == EventKind::kBarrier) {
      if constexpr (Detailed) {
        out->start[row] = pipe_.now;
        out->end[row] = std::max(pipe_.now, pipe_.retired);
      }
      pipe_.now = std::max(pipe_.now, pipe_.retired);
      unlimited_.now = std::max(unlimited_.now, unlimited_.retired);
      continue;
    }
    const bool is_draw = block.isDraw(row);
    if (is_draw && drew_ && rolls) {
      if constexpr (Detailed) {
        out->contexts.push_back(held_[current_].span);
      }
      current_ = current_ + 1 == held_.size() ? 0 : current_ + 1;
      if (const std::int64_t free_at = held_[current_].span.retire; free_at > pipe_.now) {
        totals.stalls += counting ? 1 : 0;
        totals.stall_cycles += counting ? free_at - pipe_.now : 0;
        if (Detailed && counting) {
          const std::int64_t idle = std::max<std::int64_t>(free_at - std::max(pipe_.now, pipe_.done), 0);
          out->stalls.push_back({pipe_.now, free_at, block.first_event + row, held_[current_].last_draw, idle});
        }
        pipe_.now = free_at;
      }
    }
    Holder& holder = held_[current_];
    if (is_draw && (rolls || !drew_)) {
      holder.span.open = pipe_.now;
    }
    const std::int64_t work = workCycles(block, row);
    execute(pipe_, work);
    execute(unlimited_, work);
    if (is_draw) {
      drew_ = true;
      holder.span.retire = pipe_.retired;
      holder.last_draw = block.first_event + row;
    }
    if constexpr (Detailed) {
      out->start[row] = pipe_.done - work;
      out->end[row] = pipe_.done;
      out->bank[row] = is_draw ? holder.span.bank : 0;
    }
  }
  count(false);
  // Work in a scope may hide a loss that arose before it.
  totals.lost_cycles = narrowed ? std::max<std::int64_t>(totals.lost_cycles, 0) : totals.lost_cycles;
  return totals;
}

}  // namespace rollscope
