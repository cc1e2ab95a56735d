#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "app/recorder/injected/layer/pipeline.h"
#include "app/recorder/injected/layer/resources.h"

namespace rollscope::layer {

class Submission;

// One thing that happens in a command buffer.
struct Step {
  enum Kind : std::uint8_t { kCommand, kTransfer, kStamp, kBeginPass, kEndPass, kPushLabel, kPopLabel, kSecondary };

  Kind kind = kCommand;
  rscap::CommandKind command = rscap::CommandKind::kDraw;
  Call call = Call::kCount;
  std::uint8_t flags = 0;  // rscap::CommandFlag
  // A command's state calls, or a label's name; or an index into Recording::secondaries.
  std::uint32_t id = 0;
  std::uint32_t pipeline = 0;  // an index into Recording::pipelines
  std::uint32_t tag = 0;
  std::array<std::uint32_t, 3> size{};
};

// Queries are used in order: a recording's nth stamp or counted draw has query n.
struct QueryList {
  std::vector<QueryBlock*> blocks;
  std::uint32_t count = 0;
};

// What a command buffer held between one begin and end. Its submissions share it, so the program can
// record the command buffer anew while their results are still on the way.
struct Recording {
  explicit Recording(Resources& owner) : resources(owner) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() {
    for (const QueryKind kind : kQueryKinds) {
      resources.giveBack(kind, queries[kind].blocks);
    }
  }

  Resources& resources;
  bool runs_once = false;
  std::vector<Step> steps;
  std::vector<std::shared_ptr<Pipeline>> pipelines{nullptr};
  std::vector<std::shared_ptr<Recording>> secondaries;
  PerQueryKind<QueryList> queries;
  std::mutex submission_mutex;
  std::weak_ptr<Submission> last_submission;
};

}  // namespace rollscope::layer
