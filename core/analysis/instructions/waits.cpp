#include "core/analysis/instructions/waits.h"

#include <algorithm>
#include <array>
#include <deque>

#include "capture_format/code_object/counters.h"

namespace rollscope::isa {
namespace {

constexpr std::size_t kFollowedWaves = 4;
constexpr std::size_t kMostUnderWay = 64;  // no counter goes higher

// The memory instructions of one wave that no wait has seen finish.
class UnderWay {
 public:
  UnderWay(const Program& program, std::vector<std::vector<std::uint32_t>>& waits_for)
      : program_(program), waits_for_(waits_for) {}

  void visit(std::uint32_t line) {
    const code::Class type = program_.lines()[line].type();
    if (type == code::Class::kWait) {
      const code::WaitLimits limits = code::waitLimits(program_.bytesOf(line), program_.generation());
      for (std::size_t counter = 0; counter < limits.size(); ++counter) {
        finishOldest(queues_[counter], limits[counter].value_or(kMostUnderWay), waits_for_[line]);
      }
    } else if (const auto counter = code::raisedCounter(program_.bytesOf(line), type, program_.generation())) {
      std::deque<std::uint32_t>& queue = queues_[static_cast<std::size_t>(*counter)];
      queue.push_back(line);
      if (queue.size() > kMostUnderWay) {
        queue.pop_front();
      }
    }
  }

 private:
  static void finishOldest(std::deque<std::uint32_t>& queue, std::size_t left, std::vector<std::uint32_t>& finished) {
    for (; queue.size() > left; queue.pop_front()) {
      if (const auto place = std::lower_bound(finished.begin(), finished.end(), queue.front());
          place == finished.end() || *place != queue.front()) {
        finished.insert(place, queue.front());
      }
    }
  }

  const Program& program_;
  std::vector<std::vector<std::uint32_t>>& waits_for_;
  std::array<std::deque<std::uint32_t>, code::kCounterCount> queues_;
};

}  // namespace

std::vector<std::vector<std::uint32_t>> findWaits(const KernelTiming& kernel) {
  std::vector<std::vector<std::uint32_t>> waits_for(kernel.times.size());
  const auto follow = [&](const TimedWave& timed) {
    UnderWay under_way(*kernel.program, waits_for);
    walkWave(*kernel.program, timed, [&](const Visit& visit) { under_way.visit(visit.line); });
  };
  follow(*std::max_element(kernel.waves.begin(), kernel.waves.end(), [](const TimedWave& a, const TimedWave& b) {
    return a.traced->steps.size() < b.traced->steps.size();
  }));
  for (std::size_t index = 0; index < kernel.waves.size(); index += kernel.waves.size() / kFollowedWaves + 1) {
    follow(kernel.waves[index]);
  }
  return waits_for;
}

}  // namespace rollscope::isa
