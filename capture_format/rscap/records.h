// The records of capture.proto, and the RecordSink to which every source of captures gives them.
#pragma once

#include <cstdint>
#include <vector>

#include "capture_format/rscap/capture.proto.h"

namespace rollscope::rscap {

using StringId = std::uint32_t;
using LabelId = std::uint32_t;
using PipelineId = std::uint32_t;
using QueueId = std::uint32_t;

enum CommandFlag : std::uint16_t {
  kSizeUnknown = 1,
  kUntimed = 2,      // it was not stamped, though others in the batch were
  kBadStamp = 4,     // zero, reversed or wrapped
  kCounted = 8,      // `primitives` and `fragments` hold
  kSharedTime = 16,  // it has an even share of a span that was measured for several commands; a barrier has none
};

// An entry of a column that may be absent.
template <typename T>
T valueAt(const std::vector<T>& column, std::size_t index) {
  return index < column.size() ? column[index] : T{};
}

// Writers cut a long frame into batches of about this size.
inline constexpr std::size_t kBatchWords = 1 << 18;
inline constexpr std::size_t kBatchCommands = 1 << 16;

class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void add(Info info) = 0;
  virtual void add(Tables tables) = 0;
  virtual void add(Batch batch) = 0;
  virtual void add(Extension extension) = 0;
  virtual void add(Note note) = 0;

  // Sources call this between records, and stop when it gives false.
  virtual bool proceed(double fraction_done);
};

}  // namespace rollscope::rscap
