// Joins the packets that the tap saw with the commands that the layer saw.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "capture_format/rscap/records.h"

namespace rollscope::recorder {

// Joins one process's two streams: the tap's submissions become the packets of the layer's batches,
// and tags become word ranges. The layer's rows keep their numbers, which ranges and extensions use.
// Packets of which the layer knows nothing come out in batches without commands.
class PacketJoiner {
 public:
  using Source = std::function<std::optional<rscap::Batch>()>;

  PacketJoiner(Source tap, Source layer);

  std::optional<rscap::Batch> next();

 private:
  struct TaggedRange {
    std::uint32_t tag;
    std::uint32_t first_word;
    std::uint32_t end_word;
  };

  // A kernel submission, and how much of it has been handed out.
  struct Submission {
    rscap::Batch batch;
    std::vector<TaggedRange> ranges;
    std::size_t next_range = 0;
    std::uint32_t next_word = 0;
  };

  // The rows still without packets, by tag and last first: a reused command buffer repeats its tags.
  // Transfers are among them, numbered by their ranges after the commands.
  using OpenRows = std::unordered_map<std::uint32_t, std::vector<std::uint32_t>>;

  struct ApiBatch {
    rscap::Batch batch;
    OpenRows open_rows;

    bool awaits(std::uint32_t tag) const { return open_rows.contains(tag); }
  };

  std::optional<Submission> readSubmission();
  std::optional<ApiBatch> readApiBatch();
  rscap::Batch takeBarePackets();
  rscap::Batch takeJoined();
  bool belongsToLaterBatch(const ApiBatch& api) const;
  bool isForRestOfFrame(const ApiBatch& api, std::uint32_t tag) const;
  bool attach(ApiBatch& api, std::vector<std::uint32_t>& words, std::vector<std::uint32_t>& submission_starts);

  Source tap_;
  Source layer_;
  std::optional<Submission> submission_;
  std::optional<ApiBatch> api_;
};

}  // namespace rollscope::recorder
