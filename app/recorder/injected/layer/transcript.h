// What the layer keeps of a recorded command buffer.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "app/recorder/injected/layer/call.h"
#include "app/recorder/injected/layer/hazards/access_log.h"
#include "app/recorder/injected/layer/pipeline.h"
#include "app/recorder/injected/layer/rendering/snapshot.h"
#include "app/recorder/injected/layer/resources.h"

namespace rollscope::layer {

class Submission;

// One thing that happens in a command buffer.
struct Action {
  // The first three are those of rscap::CommandKind.
  enum Kind : std::uint8_t {
    kDraw,
    kDispatch,
    kBarrier,
    kTransfer,
    kStamp,
    kBeginPass,
    kEndPass,
    kPushLabel,
    kPopLabel,
    kSecondary,
    kTargets,
    kDependency,  // of the barrier before it
    kPicture
  };

  Kind kind = kDraw;
  std::uint8_t flags = 0;  // rscap::CommandFlag
  Call call{};
  // A command's state calls, or a label's name; or an index into the transcript's list for its kind.
  std::uint32_t id = 0;
  std::uint32_t pipeline = 0;  // an index into Transcript::pipelines
  std::uint32_t tag = 0;
  std::array<std::uint32_t, 3> size{};
};

// Queries are used in order: a transcript's nth stamp or counted draw has query n.
struct QueryList {
  std::vector<QueryBlock*> blocks;
  std::uint32_t count = 0;
};

// What a command buffer held between one begin and end. Its submissions share it, so the program can
// record the command buffer anew while their results are still on the way.
struct Transcript {
  explicit Transcript(Resources& owner) : resources(owner) {}
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript() {
    for (const QueryKind kind : kQueryKinds) {
      resources.giveBack(kind, queries[kind].blocks);
    }
  }

  Resources& resources;
  bool runs_once = false;
  bool begins_frame = false;  // by a FrameLabel
  bool ends_frame = false;
  std::vector<Action> actions;
  std::vector<std::shared_ptr<Pipeline>> pipelines{nullptr};
  std::vector<std::shared_ptr<Transcript>> secondaries;
  PerQueryKind<QueryList> queries;
  AccessLog accesses;
  rendering::Commands noted;  // still without their commands' numbers
  std::vector<Snapshot> snapshots;
  std::mutex submission_mutex;
  std::weak_ptr<Submission> last_submission;
};

}  // namespace rollscope::layer
