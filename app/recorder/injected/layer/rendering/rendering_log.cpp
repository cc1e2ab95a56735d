#include "app/recorder/injected/layer/rendering/rendering_log.h"

#include <utility>

#include "app/recorder/protocol/protocol.h"
#include "capture_format/rscap/codec.h"

namespace rollscope::layer {
namespace {

constexpr std::size_t kMostPictureBytes = 32 << 20;

}  // namespace

void RenderingLog::add(const Action& action, const Transcript& transcript, std::span<const Snapshot> snapshots) {
  if (action.kind == Action::kTargets) {
    closePass();
    commands_.passes.emplace_back(transcript.noted.passes[action.id]).first_command = nextCommand();
    in_pass_ = true;
  } else if (action.kind == Action::kEndPass) {
    closePass();
  } else if (action.kind == Action::kDependency) {
    commands_.dependencies.emplace_back(transcript.noted.dependencies[action.id]).command = nextCommand() - 1;
  } else if (action.kind == Action::kPicture && action.id < snapshots.size() && snapshots[action.id].buffer) {
    addPicture(snapshots[action.id]);
  }
}

void RenderingLog::closePass() {
  if (std::exchange(in_pass_, false)) {
    commands_.passes.back().end_command = nextCommand();
  }
}

void RenderingLog::addPicture(const Snapshot& snapshot) {
  if (!in_pass_ || commands_.passes.back().first_command == nextCommand() || picture_bytes_ >= kMostPictureBytes) {
    return;
  }
  const rendering::Picture picture =
      pictureOf(snapshot.rows, reinterpret_cast<const std::byte*>(snapshot.buffer->words));
  batch_.extensions.emplace_back(rscap::makeExtension(picture)).first_command = batch_.commands.size() - 1;
  picture_bytes_ += picture.rgb.size();
  if (picture_bytes_ >= kMostPictureBytes) {
    recorder::notifyLauncher(recorder::Notice::kWarning,
                             "the pictures have reached 32 MiB, so later passes get none; choose fewer with --frames");
  }
}

void RenderingLog::endExecution() {
  closePass();
  if (!commands_.passes.empty() || !commands_.dependencies.empty()) {
    batch_.extensions.emplace_back(rscap::makeExtension(std::exchange(commands_, {}))).first_command = first_command_;
  }
}

}  // namespace rollscope::layer
