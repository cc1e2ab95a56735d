#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <queue>

#include "core/analysis/rolls/draw_state.h"
#include "core/output/slices.h"

namespace rollscope {
namespace {

using protozero::pbf_writer;

// Field numbers from Perfetto's trace.proto and the files that it imports.
enum TraceField { kTracePacket = 1 };
enum PacketField { kTimestamp = 8, kSequenceId = 10, kTrackEvent = 11, kTrackDescriptor = 60 };
enum DescriptorField { kUuid = 1, kTrackName = 2, kParentUuid = 5, kCounterDescriptor = 8 };
enum EventField {
  kAnnotations = 4,
  kEventType = 9,
  kTrackUuid = 11,
  kCategories = 22,
  kEventName = 23,
  kCounterValue = 30
};
enum EventType { kSliceBegin = 1, kSliceEnd = 2, kCounterSample = 4 };
enum AnnotationField { kUintValue = 3, kStringValue = 6, kAnnotationName = 10 };

class PerfettoWriter {
 public:
  PerfettoWriter(const Capture& capture, const ExportOptions& options, const WriteOut& write)
      : capture_(capture), write_(write) {
    const bool modelled = std::any_of(capture.blocks.begin(), capture.blocks.end(), [&](const auto& block) {
      return canModel(capture, *block) && block->events.start_ns.empty();
    });
    root_ = addTrack(modelled ? fmt::format("GPU (modelled, {} run)", options.run == Run::kLight ? "light" : "heavy")
                              : "GPU (measured)",
                     0);
  }

  void add(const Slice& slice) {
    if (slice.track == Slice::Track::kBankHeld) {
      addBusyContext(slice);
      return;
    }
    const std::uint64_t track = freeLane(slice);
    addEvent(slice.start_ns, kSliceBegin, track, [&](pbf_writer& event) {
      event.add_string(kCategories, basisName(slice.basis).data());
      event.add_string(kEventName, slice.name.data(), slice.name.size());
      if (slice.block != nullptr) {
        annotate(*slice.block, slice.row, event);
      }
    });
    addEvent(slice.end_ns, kSliceEnd, track, [](pbf_writer&) {});
  }

  void finish() { retireUntil(std::numeric_limits<std::int64_t>::max()); }

 private:
  template <typename T>
  using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

  template <typename Fill>
  void addPacket(Fill fill) {
    buffer_.clear();
    {
      pbf_writer trace(buffer_);
      pbf_writer packet(trace, kTracePacket);
      packet.add_uint32(kSequenceId, 1);
      fill(packet);
    }
    write_(buffer_);
  }

  template <typename Fill>
  void addEvent(std::int64_t ns, EventType type, std::uint64_t track, Fill fill) {
    addPacket([&](pbf_writer& packet) {
      packet.add_uint64(kTimestamp, std::max<std::int64_t>(ns, 0));
      pbf_writer event(packet, kTrackEvent);
      event.add_enum(kEventType, type);
      event.add_uint64(kTrackUuid, track);
      fill(event);
    });
  }

  std::uint64_t addTrack(const std::string& name, std::uint64_t parent, bool counter = false) {
    addPacket([&](pbf_writer& packet) {
      pbf_writer descriptor(packet, kTrackDescriptor);
      descriptor.add_uint64(kUuid, ++last_uuid_);
      descriptor.add_string(kTrackName, name);
      if (parent != 0) {
        descriptor.add_uint64(kParentUuid, parent);
      }
      if (counter) {
        descriptor.add_string(kCounterDescriptor, "");
      }
    });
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
      uuid = addTrack(trackName(capture_, slice.track, slice.number), root_);
    }
    lanes.emplace(slice.end_ns, uuid);
    return uuid;
  }

  void annotate(const Block& block, std::size_t row, pbf_writer& event) const {
    const auto add_text = [&](const char* name, const std::string& value) {
      if (!value.empty()) {
        pbf_writer annotation(event, kAnnotations);
        annotation.add_string(kAnnotationName, name);
        annotation.add_string(kStringValue, value);
      }
    };
    {
      pbf_writer annotation(event, kAnnotations);
      annotation.add_string(kAnnotationName, "event");
      annotation.add_uint64(kUintValue, block.first_event + row);
    }
    add_text("label", capture_.names.labelPath(valueAt(block.events.label, row)));
    add_text("pipeline", capture_.names.pipelineName(valueAt(block.events.pipeline, row)));
    if (block.rolls && block.has(row, kRolled)) {
      add_text(block.has(row, kRedundant) ? "redundant_roll" : "roll",
               describeStates(block.rolls->setOf(row).blamedStates()));
    }
  }

  // Contexts come in the order in which they open.
  void addBusyContext(const Slice& held) {
    if (busy_track_ == 0) {
      busy_track_ = addTrack(trackName(capture_, held.track, 0), root_, true);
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
    addEvent(ns, kCounterSample, busy_track_, [&](pbf_writer& event) {
      event.add_int64(kCounterValue, static_cast<std::int64_t>(retirements_.size()));
    });
  }

  const Capture& capture_;
  const WriteOut& write_;
  std::string buffer_;
  std::uint64_t last_uuid_ = 0;
  std::uint64_t root_ = 0;
  std::uint64_t busy_track_ = 0;
  std::map<std::pair<Slice::Track, std::uint32_t>, MinHeap<std::pair<std::int64_t, std::uint64_t>>> lanes_;
  MinHeap<std::int64_t> retirements_;
};

}  // namespace

void writePerfetto(const Capture& capture, const ExportOptions& options, const WriteOut& write) {
  PerfettoWriter writer(capture, options, write);
  forEachSlice(capture, options, [&](const Slice& slice) { writer.add(slice); });
  writer.finish();
}

}  // namespace rollscope
