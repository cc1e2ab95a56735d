#include "core/load/trace/contexts.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/hardware/gpu.h"

namespace rollscope::trace {
namespace {

// Stalled time is lost while fewer than this share of the wave slots are busy.
constexpr double kIdleShare = 0.25;

// Ranges merged so that they do not overlap.
class RangeSet {
 public:
  explicit RangeSet(std::vector<TimeRange> ranges) {
    std::sort(ranges.begin(), ranges.end(), [](TimeRange a, TimeRange b) { return a.begin < b.begin; });
    for (const TimeRange range : ranges) {
      if (!ranges_.empty() && range.begin <= ranges_.back().end) {
        ranges_.back().end = std::max(ranges_.back().end, range.end);
      } else {
        ranges_.push_back(range);
      }
    }
  }

  std::int64_t overlap(TimeRange range) const {
    std::int64_t total = 0;
    auto at =
        std::partition_point(ranges_.begin(), ranges_.end(), [&](TimeRange each) { return each.end <= range.begin; });
    for (; at != ranges_.end() && at->begin < range.end; ++at) {
      total += at->overlap(range);
    }
    return total;
  }

 private:
  std::vector<TimeRange> ranges_;
};

// Right only within the stalls: the waves that touch none are not worth sorting.
RangeSet busyTimes(const TracedRun& traced, const std::vector<Stall>& stalls) {
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> ends;
  double slots = 0;
  for (const Engine& engine : traced.engines) {
    slots += engine.wave_slots;
    const std::size_t merged = starts.size();
    auto stall = stalls.begin();
    for (const sqtt::Wave& wave : engine.stream.waves) {
      const TimeRange range{engine.clock.timeOf(wave.start_cycles), engine.clock.timeOf(wave.end_cycles)};
      while (stall != stalls.end() && stall->end <= range.begin) {
        ++stall;
      }
      if (stall != stalls.end() && stall->start < range.end) {
        starts.push_back(range.begin);
        ends.push_back(range.end);
      }
    }
    std::inplace_merge(starts.begin(), starts.begin() + merged, starts.end());
  }
  std::sort(ends.begin(), ends.end());
  // At least n waves run from the start of the (i + n)th until the end of the (i + 1)th.
  const auto needed = static_cast<std::size_t>(std::max(std::ceil(slots * kIdleShare), 1.0));
  std::vector<TimeRange> busy;
  for (std::size_t i = 0; i + needed <= starts.size(); ++i) {
    if (starts[i + needed - 1] < ends[i]) {
      busy.push_back({starts[i + needed - 1], ends[i]});
    }
  }
  return RangeSet(std::move(busy));
}

class ContextFinder {
 public:
  ContextFinder(const CommandLog& log, ContextChecks& checks)
      : log_(log), checks_(checks), other_waits_(log.other_waits) {
    for (const Command& command : log.commands) {
      used_banks_ |= command.kind == rscap::CommandKind::kDraw ? 1U << command.bank : 0;
    }
    history_.banks_used = std::popcount(used_banks_);
  }

  void addDraw(const Command& draw, EventIndex event) {
    const DrawSetup& setup = draw.setup;
    if (previous_ != nullptr) {
      check(draw, event);
    }
    if (setup.rolls) {
      retireCurrent(setup.contexts_done);
      findStall(draw, event);
    }
    if (setup.rolls || previous_ == nullptr) {
      banks_[draw.bank] = {.context = history_.contexts.size()};
      history_.contexts.push_back({{setup.entry.end, setup.entry.end, draw.bank}});
    }
    ContextHistory::Context& current = history_.contexts.back();
    current.span.retire = std::max(current.span.retire, draw.work.end);
    current.last_draw = event;
    banks_[draw.bank].waves_end = std::max(banks_[draw.bank].waves_end, draw.certain_end);
    previous_ = &draw;
  }

  ContextHistory finish() {
    if (previous_ != nullptr) {
      retireCurrent(log_.context_ends.size());
    }
    return std::move(history_);
  }

 private:
  struct Bank {
    std::optional<std::size_t> context;  // its latest
    std::int64_t waves_end = 0;
  };

  void check(const Command& draw, EventIndex event) {
    const DrawSetup& setup = draw.setup;
    if (setup.written_banks != 0) {
      checks_.write_ids.add(setup.written_banks == 1 << draw.bank, event);
    }
    if (banks_[draw.bank].context && (setup.rolls || setup.first_write)) {
      const std::int64_t rewritten = setup.rolls ? setup.entry.end : setup.first_write.value_or(0);
      checks_.bank_reuse.add(banks_[draw.bank].waves_end <= rewritten, event);
    }
  }

  // The first CONTEXT_DONE after a context's last draw frees its bank. Without one, its last wave does.
  void retireCurrent(std::size_t contexts_done) {
    const std::size_t own = previous_->setup.contexts_done;
    if (own < contexts_done && own < log_.context_ends.size()) {
      std::int64_t& retire = history_.contexts.back().span.retire;
      retire = std::max(retire, log_.context_ends[own]);
    }
  }

  // The banks that the trace uses are taken for all that the GPU offers, whose number varies by chip.
  bool allBanksHeld(std::int64_t time) const {
    for (std::uint32_t bank = 0; bank < kContextBanks; ++bank) {
      const auto context = banks_[bank].context;
      const bool held = bank == previous_->bank || (context && history_.contexts[*context].span.retire > time);
      if ((used_banks_ >> bank & 1) != 0 && !held) {
        return false;
      }
    }
    return true;
  }

  void findStall(const Command& draw, EventIndex event) {
    const DrawSetup& setup = draw.setup;
    const auto holder = banks_[draw.bank].context;
    if (!holder || !allBanksHeld(setup.entry.begin)) {
      return;
    }
    const ContextHistory::Context& blocker = history_.contexts[*holder];
    TimeRange wait{setup.entry.begin, std::min(setup.entry.end, blocker.span.retire)};
    wait.begin += other_waits_.overlap(wait);
    if (!wait.empty()) {
      history_.stalls.push_back({wait.begin, wait.end, event, blocker.last_draw});
    }
  }

  const CommandLog& log_;
  ContextChecks& checks_;
  RangeSet other_waits_;
  unsigned used_banks_ = 0;
  std::array<Bank, kContextBanks> banks_;
  const Command* previous_ = nullptr;
  ContextHistory history_;
};

}  // namespace

ContextHistory findContexts(const TracedRun& traced, const CommandLog& log, EventIndex first_event,
                            ContextChecks& checks) {
  const std::uint64_t earlier_failures = checks.failures();
  ContextFinder finder(log, checks);
  for (std::size_t i = 0; i < log.commands.size(); ++i) {
    if (log.commands[i].kind == rscap::CommandKind::kDraw) {
      finder.addDraw(log.commands[i], first_event + i);
    }
  }
  ContextHistory history = finder.finish();
  if (checks.failures() > earlier_failures) {
    history.stalls.clear();
  }
  if (!history.stalls.empty()) {
    const RangeSet busy = busyTimes(traced, history.stalls);
    for (Stall& stall : history.stalls) {
      stall.idle = stall.end - stall.start - busy.overlap({stall.start, stall.end});
    }
  }
  return history;
}

}  // namespace rollscope::trace
