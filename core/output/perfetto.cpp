#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <queue>

#include "core/analysis/rolls/draw_state.h"
#include "core/output/perfetto.pb.h"
#include "core/output/slices.h"

namespace rollscope {
namespace {

using perfetto::TrackEvent;

class PerfettoWriter {
 public:
  PerfettoWriter(const ExportOptions& options, WriteOut write)
      : run_(options.run), slicer_(options, [this](const Slice& slice) { add(slice); }), write_(std::move(write)) {}

  void addPart(const Capture& part, bool is_last) {
    capture_ = &part;
    if (root_ == 0) {
      const bool modelled = std::any_of(part.blocks.begin(), part.blocks.end(), [&](const auto& block) {
        return canModel(part, *block) && block->events.start_ns.empty();
      });
      root_ = addTrack(
          modelled ? fmt::format("GPU (modelled, {} run)", run_ == Run::kLight ? "light" : "heavy") : "GPU (measured)",
          0);
    }
    slicer_.add(part, is_last);
    if (is_last) {
      retireUntil(std::numeric_limits<std::int64_t>::max());
      flush();
    }
  }

 private:
  void add(const Slice& slice) {
    if (slice.track == Slice::Track::kBankHeld) {
      addBusyContext(slice);
      return;
    }
    const std::uint64_t track = freeLane(slice);
    TrackEvent& begin = addEvent(slice.start_ns, TrackEvent::TYPE_SLICE_BEGIN, track);
    begin.add_categories()->assign(basisName(slice.basis));
    begin.mutable_name()->assign(slice.name);
    if (slice.block != nullptr) {
      annotate(*slice.block, slice.row, begin);
    }
    addEvent(slice.end_ns, TrackEvent::TYPE_SLICE_END, track);
  }

  template <typename T>
  using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

  // Few enough to stay in the cache.
  static constexpr int kPacketsPerWrite = 32;

  // A cleared message keeps its memory for the next packets.
  void flush() {
    trace_.SerializeToString(&buffer_);
    write_(buffer_);
    trace_.Clear();
  }

  // The packet may be filled until the next is added.
  perfetto::TracePacket& addPacket() {
    if (trace_.packet_size() == kPacketsPerWrite) {
      flush();
    }
    perfetto::TracePacket& packet = *trace_.add_packet();
    packet.set_trusted_packet_sequence_id(1);
    return packet;
  }

  TrackEvent& addEvent(std::int64_t ns, TrackEvent::Type type, std::uint64_t track) {
    perfetto::TracePacket& packet = addPacket();
    packet.set_timestamp(std::max<std::int64_t>(ns, 0));
    TrackEvent& event = *packet.mutable_track_event();
    event.set_type(type);
    event.set_track_uuid(track);
    return event;
  }

  std::uint64_t addTrack(const std::string& name, std::uint64_t parent, bool counter = false) {
    perfetto::TrackDescriptor& track = *addPacket().mutable_track_descriptor();
    track.set_uuid(++last_uuid_);
    track.set_name(name);
    if (parent != 0) {
      track.set_parent_uuid(parent);
    }
    if (counter) {
      track.mutable_counter();
    }
    return last_uuid_;
  }

  // Perfetto takes the slices of a track to nest, and silently misreads those that merely overlap. So
  // each goes to a lane that is free, and Perfetto shows lanes of one name together.
  std::uint64_t freeLane(const Slice& slice) {
    auto& lanes = lanes_[{slice.track, slice.number}];
    std::uint64_t uuid = 0;
    if (!lanes.empty() && lanes.top().first <= slice.start_ns) {
      uuid = lanes.top().second;
      lanes.pop();
    } else {
      uuid = addTrack(trackName(*capture_, slice.track, slice.number), root_);
    }
    lanes.emplace(slice.end_ns, uuid);
    return uuid;
  }

  void annotate(const Block& block, std::size_t row, TrackEvent& event) const {
    const auto add_named = [&](std::string_view name) {
      perfetto::DebugAnnotation* annotation = event.add_debug_annotations();
      annotation->mutable_name()->assign(name);
      return annotation;
    };
    const auto add_text = [&](std::string_view name, const std::string& value) {
      if (!value.empty()) {
        add_named(name)->set_string_value(value);
      }
    };
    add_named("event")->set_uint_value(block.first_event + row);
    add_text("label", capture_->names.labelPath(valueAt(block.events.label, row)));
    add_text("pipeline", capture_->names.pipelineName(valueAt(block.events.pipeline, row)));
    if (block.rolls && block.has(row, kRolled)) {
      add_text(block.has(row, kRedundant) ? "redundant_roll" : "roll",
               describeStates(block.rolls->setOf(row).blamedStates()));
    }
  }

  // Contexts come in the order in which they open.
  void addBusyContext(const Slice& held) {
    if (busy_track_ == 0) {
      busy_track_ = addTrack(trackName(*capture_, held.track, 0), root_, true);
    }
    retireUntil(held.start_ns);
    retirements_.push(held.end_ns);
    sampleBusy(held.start_ns);
  }

  void retireUntil(std::int64_t ns) {
    while (!retirements_.empty() && retirements_.top() <= ns) {
      const std::int64_t at = retirements_.top();
      retirements_.pop();
      sampleBusy(at);
    }
  }

  void sampleBusy(std::int64_t ns) {
    addEvent(ns, TrackEvent::TYPE_COUNTER, busy_track_)
        .set_counter_value(static_cast<std::int64_t>(retirements_.size()));
  }

  const Capture* capture_ = nullptr;
  Run run_;
  Slicer slicer_;
  WriteOut write_;
  perfetto::Trace trace_;
  std::string buffer_;
  std::uint64_t last_uuid_ = 0;
  std::uint64_t root_ = 0;
  std::uint64_t busy_track_ = 0;
  std::map<std::pair<Slice::Track, std::uint32_t>, MinHeap<std::pair<std::int64_t, std::uint64_t>>> lanes_;
  MinHeap<std::int64_t> retirements_;
};

}  // namespace

Status writePerfetto(const ReadParts& read, const ExportOptions& options, const WriteOut& write) {
  PerfettoWriter writer(options, write);
  return read([&](const Capture& part, bool is_last) {
    writer.addPart(part, is_last);
    return true;
  });
}

}  // namespace rollscope
