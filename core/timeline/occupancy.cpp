#include "core/timeline/occupancy.h"

#include <algorithm>
#include <bit>
#include <map>

namespace rollscope::trace {
namespace {

using timeline::Time;

// Sums intervals into buckets without sorting them: each edge changes the covered time of two buckets
// relative to those before. Pages exist only where there are edges.
class BucketSums {
 public:
  explicit BucketSums(int bucket_bits) : bucket_bits_(bucket_bits) {}

  void add(timeline::TimeRange range) {
    addEdge(range.begin, 1, recent_[0]);
    addEdge(range.end, -1, recent_[1]);
  }

  void add(const BucketSums& other) {
    for (const auto& [number, page] : other.pages_) {
      Page& own = pages_[number];
      std::transform(page.begin(), page.end(), own.begin(), own.begin(), std::plus<>());
    }
  }

  timeline::Counter means() const {
    timeline::Counter counter;
    std::int64_t covered = 0;
    for (const auto& [number, page] : pages_) {
      for (Time i = 0; i <= kPageBuckets; ++i) {
        if (page[i] != 0) {
          covered += page[i];
          counter.step((number * kPageBuckets + i) << bucket_bits_,
                       static_cast<float>(covered) / static_cast<float>(1 << bucket_bits_));
        }
      }
    }
    return counter;
  }

 private:
  static constexpr Time kPageBuckets = 32;
  using Page = std::array<std::int64_t, kPageBuckets + 1>;  // the last entry is for the next page's first bucket
  using Recent = std::pair<Time, Page*>;

  void addEdge(Time time, std::int64_t sign, Recent& recent) {
    const Time bucket = time >> bucket_bits_;
    const Time late = time - (bucket << bucket_bits_);
    if (recent.second == nullptr || recent.first != bucket / kPageBuckets) {
      recent = {bucket / kPageBuckets, &pages_[bucket / kPageBuckets]};
    }
    (*recent.second)[bucket % kPageBuckets] += sign * ((Time{1} << bucket_bits_) - late);
    (*recent.second)[bucket % kPageBuckets + 1] += sign * late;
  }

  int bucket_bits_;
  std::map<Time, Page> pages_;
  std::array<Recent, 2> recent_{};
};

// Wider buckets save memory, but leave more waves to be measured at each paint of a close view.
int bucketBitsFor(std::uint64_t waves) { return std::min<int>(std::bit_width(waves >> 15), 8); }

}  // namespace

Occupancy::Occupancy(std::shared_ptr<const WaveIndex> index, Grouping grouping)
    : index_(std::move(index)),
      grouping_(grouping),
      bucket_bits_(bucketBitsFor(index_->trace().waveCount())),
      overall_(std::make_shared<const Counters>(measure({0, index_->trace().end}, bucket_bits_))) {}

std::shared_ptr<const Occupancy::Counters> Occupancy::within(const timeline::Scale& scale) const {
  const int pixel_bits = std::bit_width(static_cast<std::uint64_t>(scale.ticksPerPixel()) / 2);
  if (pixel_bits >= bucket_bits_) {
    return overall_;
  }
  if (!close_counters_ || close_view_ != std::pair(scale.range(), pixel_bits)) {
    close_view_ = {scale.range(), pixel_bits};
    const Time bucket = Time{1} << pixel_bits;
    close_counters_ = std::make_shared<const Counters>(
        measure({scale.range().begin - bucket, scale.range().end + bucket}, pixel_bits));
  }
  return close_counters_;
}

Occupancy::Counters Occupancy::measure(timeline::TimeRange range, int bucket_bits) const {
  std::vector<BucketSums> sums(index_->groupCount(grouping_), BucketSums(bucket_bits));
  index_->forEachRun(range, [&](std::size_t number, std::size_t first, std::size_t end) {
    const Engine& engine = index_->trace().engines[number];
    std::for_each_n(engine.stream.waves.begin() + first, end - first, [&](const sqtt::Wave& wave) {
      const timeline::TimeRange own = index_->rangeOf(engine, wave);
      if (own.overlap(range) > 0 && index_->counts(wave)) {
        sums[index_->groupOf(grouping_, number, wave)].add(
            {std::max(own.begin, range.begin), std::min(own.end, range.end)});
      }
    });
  });
  Counters counters;
  BucketSums total(bucket_bits);
  for (const BucketSums& group : sums) {
    counters.push_back(group.means());
    total.add(group);
  }
  counters.push_back(total.means());
  return counters;
}

}  // namespace rollscope::trace
