#include "app/recorder/host/merge/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "app/recorder/host/merge/batch_source.h"
#include "app/recorder/host/merge/packet_joiner.h"
#include "capture_format/pm4/context_state.h"
#include "capture_format/rscap/table_builder.h"
#include "capture_format/support/text.h"

namespace rollscope::recorder {
namespace {

namespace fs = std::filesystem;

// A frame that has run this long when its program is stopped may be one in which the program hangs.
constexpr std::int64_t kStuckNs = 1'000'000'000;

struct ProcessFiles {
  std::uint32_t process_id = 0;
  bool replaced = false;  // by a later program in the same process
  fs::path tap;
  fs::path layer;
  fs::file_time_type last_write = fs::file_time_type::min();
};

// In the order in which they ended. A process that replaced its program has several streams of a
// kind, which pair up from the last.
std::vector<ProcessFiles> findProcesses(const fs::path& folder) {
  std::vector<StreamName> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (const auto name = parseStreamName(entry.path().filename().string())) {
      names.push_back(*name);
    }
  }
  std::sort(names.begin(), names.end(), [](const auto& a, const auto& b) { return a.serial > b.serial; });
  std::map<std::pair<std::uint32_t, StreamKind>, std::uint32_t> seen;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ProcessFiles> paired;
  for (const StreamName& name : names) {
    const std::uint32_t later_streams = seen[{name.process_id, name.kind}]++;
    ProcessFiles& files = paired[{name.process_id, later_streams}];
    files.replaced = later_streams > 0;
    fs::path& path = name.kind == StreamKind::kTap ? files.tap : files.layer;
    path = folder / formatStreamName(name);
    files.process_id = name.process_id;
    files.last_write = std::max(files.last_write, fs::last_write_time(path, ignored));
  }
  std::vector<ProcessFiles> processes;
  processes.reserve(paired.size());
  for (auto& entry : paired) {
    processes.push_back(std::move(entry.second));
  }
  std::stable_sort(processes.begin(), processes.end(),
                   [](const auto& a, const auto& b) { return a.last_write < b.last_write; });
  return processes;
}

void fillIn(rscap::Info& info, const rscap::Info& from) {
  info.gpu = info.gpu.empty() ? from.gpu : info.gpu;
  for (const auto text :
       {&rscap::Info::device, &rscap::Info::driver, &rscap::Info::distortion, &rscap::Info::counting_device}) {
    if (!(from.*text).empty()) {
      info.*text = from.*text;
    }
  }
  if (from.api != rscap::Api::kUnknown) {
    info.api = from.api;
    info.translator = from.translator;
  }
  info.timing = std::max(info.timing, from.timing);
  info.fragment_count = std::max(info.fragment_count, from.fragment_count);
}

// What all streams of a capture share.
struct MergedCapture {
  const MergeOptions& options;
  rscap::RecordSink& sink;
  rscap::Info info = options.info;
  rscap::TableBuilder tables;
  MergeSummary summary;
  std::optional<std::uint32_t> last_written_frame;
  std::optional<std::uint32_t> furthest_frame;  // of those written, as its process counts

  void note(rscap::Note note) {
    summary.complete &= !note.damage;
    sink.add(std::move(note));
  }
};

// One stream file, with its ids moved into the capture's tables. A missing file is an empty stream.
class InputStream : private rscap::RecordSink {
 public:
  InputStream(const fs::path& path, MergedCapture& capture) : capture_(capture), expected_(!path.empty()) {
    if (auto source = BatchSource::open(path, *this)) {
      source_ = std::move(*source);
    }
  }

  std::optional<rscap::Batch> next() {
    while (source_ && source_->peek() != nullptr) {
      rscap::Batch batch = source_->take();
      // An empty one only marks the end of the frame before.
      if (!batch.packets.empty() || batch.commands.size() != 0 || !batch.submits.empty() || !batch.ranges.empty() ||
          !batch.extensions.empty()) {
        ids_.translate(batch);
        return batch;
      }
    }
    return std::nullopt;
  }

  bool wasCutOff() const { return expected_ && (!source_ || !source_->hasEndMark()); }
  // The frames before this one are whole. A stream with no batches sets no limit.
  std::uint32_t openFrame() const { return source_ ? source_->lastFrame().value_or(~0U) : ~0U; }

 private:
  void add(rscap::Info info) override {
    fillIn(capture_.info, info);
    capture_.sink.add(capture_.info);
  }
  void add(rscap::Tables tables) override { ids_.add(tables, capture_.tables); }
  void add(rscap::Batch /*batch*/) override {}  // BatchSource keeps these
  void add(rscap::Extension extension) override { capture_.sink.add(std::move(extension)); }
  void add(rscap::Note note) override {
    // Ending a program can tear the chunk that it was writing; the reader's notes open with the place.
    const Ending& ending = capture_.options.ending;
    if ((!ending.stopped_ns && ending.exit_statuses.empty()) || !note.text.starts_with("byte ")) {
      capture_.note(std::move(note));
    }
  }

  MergedCapture& capture_;
  bool expected_;
  std::unique_ptr<BatchSource> source_;
  rscap::TableImport ids_;
};

bool holdsWork(const rscap::Batch& batch) {
  bool found = batch.commands.size() != 0 || !batch.extensions.empty();
  if (!found) {
    pm4::forEachPacket(batch.packets, [&](const pm4::Packet& packet) {
      const pm4::Role role = pm4::roleOf(packet.opcode);
      found |= role == pm4::Role::kDraw || role == pm4::Role::kDispatch;
    });
  }
  return found;
}

// Writes one process's batches that lie in some ranges of frames, each frame with its starting state.
class FrameWriter {
 public:
  FrameWriter(MergedCapture& capture, std::vector<FrameRange> frames)
      : capture_(capture),
        frames_(std::move(frames)),
        offset_(capture.last_written_frame ? *capture.last_written_frame + 1 - frames_.front().first : 0) {}

  void endBefore(std::uint32_t frame) { frames_.back().last = std::min(frames_.back().last, frame - 1); }
  bool wroteFrom(std::uint32_t frame) const { return last_written_ && *last_written_ >= frame; }

  void add(rscap::Batch batch) {
    batch.frame = std::max(batch.frame, frame_);
    const bool has_work = holdsWork(batch);
    if (has_work) {
      capture_.summary.last_frame = std::max(capture_.summary.last_frame.value_or(0), batch.frame);
    }
    while (range_ + 1 < frames_.size() && frames_[range_].last < batch.frame) {
      ++range_;
    }
    const bool wanted = frames_[range_].contains(batch.frame);
    if (wanted && !batch.packets.empty() && std::exchange(checkpoint_frame_, batch.frame) != batch.frame) {
      batch.checkpoint = SharedWords(state_.checkpoint());
    }
    frame_ = batch.frame;
    state_.replay(batch.packets);
    if (wanted) {
      batch.frame += offset_;
      held_.push_back(std::move(batch));
      // What a program submits as it shuts down is no frame, so frames without work wait for one with.
      if (has_work || held_.size() > kMaxHeldBatches || capture_.last_written_frame == held_.back().frame) {
        release();
      }
    }
  }

 private:
  static constexpr std::size_t kMaxHeldBatches = 256;

  void release() {
    capture_.sink.add(capture_.tables.takeNew());
    for (rscap::Batch& batch : held_) {
      capture_.summary.frames += capture_.last_written_frame != batch.frame ? 1 : 0;
      capture_.summary.used_vulkan |= batch.commands.size() != 0 || !batch.ranges.empty();
      capture_.last_written_frame = batch.frame;
      capture_.sink.add(std::move(batch));
    }
    held_.clear();
    last_written_ = frame_;
    capture_.furthest_frame = std::max(capture_.furthest_frame, last_written_);
  }

  MergedCapture& capture_;
  std::vector<FrameRange> frames_;
  std::size_t range_ = 0;
  std::uint32_t offset_;
  std::uint32_t frame_ = 0;
  std::optional<std::uint32_t> last_written_;
  std::optional<std::uint32_t> checkpoint_frame_;
  pm4::ContextState state_;
  std::vector<rscap::Batch> held_;
};

std::optional<std::uint32_t> frameOfFailedCheck(const MergeOptions& options, std::uint32_t process_id) {
  const auto found = options.ending.failed_checks.find(process_id);
  // No shader runs on a virtual Radeon, so a check there means nothing.
  return found == options.ending.failed_checks.end() || options.info.virtual_device ? std::nullopt
                                                                                    : std::optional(found->second);
}

std::vector<FrameRange> framesWantedOf(const ProcessFiles& files, const MergeOptions& options) {
  if (!options.chosen) {
    return {options.frames};
  }
  const auto found = options.chosen->find((files.layer.empty() ? files.tap : files.layer).filename().string());
  return found != options.chosen->end() ? found->second : std::vector<FrameRange>();
}

// Direct3D is translated and submitted on threads of its own, which Wine ends when the program exits. So a frame that
// was begun and never presented is only part of one. It is left out, unless that would leave nothing.
void dropUnpresentedFrame(std::uint32_t frame, FrameWriter& writer, MergedCapture& capture) {
  const FrameRange wanted = capture.options.frames;
  if (frame > wanted.first && wanted.contains(frame)) {
    writer.endBefore(frame);
    capture.note({false, fmt::format("frame {} is left out: the program exited before it was presented", frame)});
  } else if (frame == wanted.first) {
    capture.note({true, fmt::format("the program exited before frame {} was presented, so its last work may be missing",
                                    frame)});
  }
}

// A program that the launcher stopped is in the middle of some frame, which is left out as if the stop had come a
// moment sooner. That frame is kept, as damage, if it is the only one, if a check failed in it, or if it may hang.
void mergeProcess(const ProcessFiles& files, MergedCapture& capture) {
  const MergeOptions& options = capture.options;
  const Ending& ending = options.ending;
  const std::vector<FrameRange> frames = framesWantedOf(files, options);
  if (frames.empty()) {
    return;
  }
  InputStream tap(files.tap, capture);
  InputStream layer(files.layer, capture);
  const bool stopped = ending.stopped_ns && !files.replaced && !ending.ended_earlier.contains(files.process_id);
  const std::uint32_t open_frame = std::min(tap.openFrame(), layer.openFrame());
  const bool has_frames = open_frame != ~0U;
  const std::optional<std::uint32_t> failed_frame = frameOfFailedCheck(options, files.process_id);
  const bool check_failed = failed_frame && (!has_frames || *failed_frame >= open_frame);

  // Of the frames before the first, the streams hold only the ends.
  if (has_frames && open_frame < options.frames.first) {
    capture.summary.last_frame = std::max(capture.summary.last_frame.value_or(0), std::max(open_frame, 1U) - 1);
  }

  FrameWriter writer(capture, frames);
  PacketJoiner::Source source = [&] { return layer.next(); };
  std::optional<PacketJoiner> joiner;
  if (!files.tap.empty()) {
    joiner.emplace([&] { return tap.next(); }, source);
    source = [&] { return joiner->next(); };
  }
  // A Direct3D program's last frames may be lost at any exit, so it is no worse if Wine cuts its exit handlers short.
  const bool exited = ending.exit_statuses.contains(files.process_id) && !ending.crashed && !files.replaced;
  const bool was_cut_off = (tap.wasCutOff() || layer.wasCutOff()) && !exited;
  bool may_drop = stopped && was_cut_off && open_frame > options.frames.first && !check_failed;
  bool may_be_overtaken = exited;
  for (auto batch = source(); batch && capture.sink.proceed(0); batch = source()) {
    if (may_be_overtaken && batch->frame >= open_frame && holdsWork(*batch)) {
      may_be_overtaken = false;
      dropUnpresentedFrame(open_frame, writer, capture);
    }
    if (may_drop && batch->frame >= open_frame && holdsWork(*batch)) {
      may_drop = false;
      if (batch->submits.empty() || *ending.stopped_ns - batch->submits.front().cpu_start_ns < kStuckNs) {
        writer.endBefore(open_frame);
      }
    }
    // When a program is killed, the layer's stream can reach further than the tap's.
    if (!options.needs_packets || !batch->packets.empty() || batch->commands.size() == 0) {
      writer.add(std::move(*batch));
    }
  }

  const bool drew_all = has_frames && open_frame > frames.back().last;
  if (options.chosen) {
    if (!drew_all) {
      capture.note({true, fmt::format("process {} had not written all frames up to its {} when they were saved",
                                      files.process_id, frames.back().last)});
    }
    return;
  }
  if (!was_cut_off || (drew_all && (stopped || !ending.crashed))) {
    return;
  }
  if (!stopped && ending.failure.empty()) {
    capture.note(
        {true,
         fmt::format("process {} was killed or crashed, or skipped its exit handlers, so its last work may be missing",
                     files.process_id)});
  } else if (failed_frame && check_failed) {
    capture.note({true, fmt::format("process {} failed a check in its frame {}, and was stopped before that frame was "
                                    "written whole",
                                    files.process_id, *failed_frame)});
  } else if (writer.wroteFrom(open_frame)) {
    // Where another process drew the requested frames, this one is a bystander.
    capture.note({!ending.frames_done,
                  fmt::format("process {} was stopped inside its frame {}, so up to a second of work is missing",
                              files.process_id, open_frame)});
  }
}

void noteMissingFrames(MergedCapture& capture) {
  const FrameRange frames = capture.options.frames;
  if (frames.last != FrameRange{}.last && !capture.options.ending.frames_done && capture.furthest_frame &&
      *capture.furthest_frame < frames.last) {
    capture.note({true, fmt::format("frames {} to {} were asked for, but the program got no further than frame {}",
                                    frames.first, frames.last, *capture.furthest_frame)});
  }
}

}  // namespace

MergeSummary mergeStreams(const fs::path& folder, const MergeOptions& options, rscap::RecordSink& sink) {
  MergedCapture capture{options, sink};
  sink.add(capture.info);
  for (const ProcessFiles& files : findProcesses(folder)) {
    if (options.needs_packets && files.tap.empty()) {
      continue;
    }
    const std::optional<std::uint32_t> before = capture.last_written_frame;
    mergeProcess(files, capture);
    if (before && capture.last_written_frame != before) {
      capture.note({false, fmt::format("the frames from {} on come from another process", *before + 1)});
    }
  }
  if (!options.ending.failure.empty()) {
    capture.note({true, "the recording ended early: " + options.ending.failure});
  }
  if (!options.ending.on_swiftshader.empty() && !contains(capture.info.device, "SwiftShader")) {
    capture.note({true, options.ending.on_swiftshader});
  }
  noteMissingFrames(capture);
  capture.summary.translator = capture.info.translator;
  return capture.summary;
}

}  // namespace rollscope::recorder
