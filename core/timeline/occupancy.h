// How many waves of each group run at each time.
#pragma once

#include <memory>
#include <vector>

#include "core/timeline/counter.h"
#include "core/timeline/wave_index.h"

namespace rollscope::trace {

// How many waves of each group run at each moment. An exact step for every wave would cost more memory
// than the waves do, so the whole trace is kept as means over short buckets, and a view too close for
// those is measured from the few waves in it.
class Occupancy {
 public:
  using Counters = std::vector<timeline::Counter>;  // one for each group, and then their total

  // Takes a pass over all waves.
  Occupancy(std::shared_ptr<const WaveIndex> index, Grouping grouping);

  const std::shared_ptr<const Counters>& overall() const { return overall_; }

  // Counters that are at least as fine as a pixel within the view. The last answer is kept, so this is for one thread.
  std::shared_ptr<const Counters> within(const timeline::Scale& scale) const;

 private:
  Counters measure(timeline::TimeRange range, int bucket_bits) const;

  std::shared_ptr<const WaveIndex> index_;
  Grouping grouping_;
  int bucket_bits_;
  std::shared_ptr<const Counters> overall_;
  mutable std::pair<timeline::TimeRange, int> close_view_;
  mutable std::shared_ptr<const Counters> close_counters_;
};

}  // namespace rollscope::trace
