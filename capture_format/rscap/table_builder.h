// Numbers a capture's strings, labels, pipelines and queues.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capture_format/rscap/records.h"

namespace rollscope::rscap {

// Hands out the ids that batches use. Equal strings and labels get one id. Not thread-safe.
class TableBuilder {
 public:
  StringId string(std::string_view text);
  LabelId label(LabelId parent, StringId name);
  PipelineId pipeline(const Pipeline& pipeline);
  QueueId queue(const Queue& queue);

  // What is new since the last call. Give it to the sink before the batch that uses it.
  Tables takeNew();

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, StringId, TextHash, std::equal_to<>> strings_;
  std::unordered_map<std::uint64_t, LabelId> labels_;
  Tables new_;
};

// Moves one stream's ids into a TableBuilder's. An id that the stream never defined becomes 0.
class TableImport {
 public:
  void add(const Tables& tables, TableBuilder& into);
  void translate(Batch& batch) const;

 private:
  std::vector<StringId> strings_{0};
  std::vector<LabelId> labels_{0};
  std::vector<PipelineId> pipelines_{0};
  std::vector<QueueId> queues_{0};
};

}  // namespace rollscope::rscap
