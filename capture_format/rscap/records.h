#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/support/shared_span.h"

// The records of capture.proto as plain structs; that file says what each field means. Every source
// of captures gives these to a RecordSink. `fields` numbers the members for codec.h.
namespace rollscope::rscap {

using StringId = std::uint32_t;
using LabelId = std::uint32_t;
using PipelineId = std::uint32_t;
using QueueId = std::uint32_t;

// Marks a column that is stored as differences between neighbours.
struct AsDeltas {};

enum class Timing : std::uint8_t { kNone, kLight, kFull };
enum class FragmentCount : std::uint8_t { kNone, kOcclusion, kInvocations };

struct Info {
  std::string gpu;
  bool gpu_assumed = false;
  std::string device;
  std::string driver;
  std::string program;
  bool virtual_device = false;
  bool typed = false;
  Timing timing = Timing::kNone;
  std::string distortion;
  FragmentCount fragment_count = FragmentCount::kNone;
  std::string counting_device;

  static void fields(auto& self, auto&& field) {
    field(1, self.gpu);
    field(2, self.gpu_assumed);
    field(3, self.device);
    field(4, self.driver);
    field(5, self.program);
    field(6, self.virtual_device);
    field(7, self.typed);
    field(8, self.timing);
    field(9, self.distortion);
    field(10, self.fragment_count);
    field(11, self.counting_device);
  }
};

struct Label {
  LabelId parent = 0;
  StringId name = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.parent);
    field(2, self.name);
  }
};

struct Pipeline {
  StringId name = 0;
  std::uint64_t hash = 0;
  bool compute = false;
  std::uint32_t group_x = 0;
  std::uint32_t group_y = 0;
  std::uint32_t group_z = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.hash);
    field(3, self.compute);
    field(4, self.group_x);
    field(5, self.group_y);
    field(6, self.group_z);
  }
};

struct Queue {
  StringId name = 0;
  std::uint32_t family = 0;
  std::uint32_t index = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.family);
    field(3, self.index);
  }
};

struct Tables {
  StringId first_string = 1;
  std::vector<std::string> strings;
  LabelId first_label = 1;
  std::vector<Label> labels;
  PipelineId first_pipeline = 1;
  std::vector<Pipeline> pipelines;
  QueueId first_queue = 1;
  std::vector<Queue> queues;

  bool empty() const { return strings.empty() && labels.empty() && pipelines.empty() && queues.empty(); }

  static void fields(auto& self, auto&& field) {
    field(1, self.first_string);
    field(2, self.strings);
    field(3, self.first_label);
    field(4, self.labels);
    field(5, self.first_pipeline);
    field(6, self.pipelines);
    field(7, self.first_queue);
    field(8, self.queues);
  }
};

enum class CommandKind : std::uint8_t { kDraw, kDispatch, kBarrier };

enum CommandFlag : std::uint16_t {
  kSizeUnknown = 1,
  kUntimed = 2,      // it was not stamped, though others in the batch were
  kBadStamp = 4,     // zero, reversed or wrapped
  kCounted = 8,      // `primitives` and `fragments` hold
  kSharedTime = 16,  // it has an even share of a span that was measured for several commands; a barrier has none
};

// Each column is empty or as long as `kind`; the reader makes sure of that.
struct Commands {
  std::vector<CommandKind> kind;
  std::vector<std::uint16_t> flags;
  std::vector<StringId> name;
  std::vector<LabelId> label;
  std::vector<PipelineId> pipeline;
  std::vector<StringId> calls;
  std::vector<std::uint32_t> size_x;
  std::vector<std::uint32_t> size_y;
  std::vector<std::uint32_t> size_z;
  std::vector<std::uint32_t> tag;
  std::vector<std::uint32_t> first_word;
  std::vector<std::uint32_t> end_word;
  std::vector<std::int64_t> start_ns;
  std::vector<std::int64_t> duration_ns;
  std::vector<std::uint64_t> primitives;
  std::vector<std::uint64_t> fragments;

  std::size_t size() const { return kind.size(); }

  static void fields(auto& self, auto&& field) {
    field(1, self.kind);
    field(2, self.flags);
    field(3, self.name);
    field(4, self.label);
    field(5, self.pipeline);
    field(6, self.calls);
    field(7, self.size_x);
    field(8, self.size_y);
    field(9, self.size_z);
    field(10, self.tag);
    field(11, self.first_word);
    field(12, self.end_word);
    field(13, self.start_ns, AsDeltas{});
    field(14, self.duration_ns);
    field(15, self.primitives);
    field(16, self.fragments);
  }
};

// An entry of a column that may be absent.
template <typename T>
T valueAt(const std::vector<T>& column, std::size_t index) {
  return index < column.size() ? column[index] : T{};
}

struct Submit {
  QueueId queue = 0;
  std::uint32_t first_command = 0;
  std::uint32_t first_word = 0;
  std::int64_t cpu_start_ns = 0;
  std::int64_t cpu_end_ns = 0;
  std::int64_t gpu_start_ns = 0;
  std::int64_t gpu_end_ns = 0;
  bool continued = false;

  static void fields(auto& self, auto&& field) {
    field(1, self.queue);
    field(2, self.first_command);
    field(3, self.first_word);
    field(4, self.cpu_start_ns);
    field(5, self.cpu_end_ns);
    field(6, self.gpu_start_ns);
    field(7, self.gpu_end_ns);
    field(8, self.continued);
  }
};

enum class RangeKind : std::uint8_t { kCommandBuffer, kRenderPass, kTransfer };

struct Range {
  RangeKind kind = RangeKind::kCommandBuffer;
  StringId name = 0;
  std::uint32_t first_command = 0;
  std::uint32_t end_command = 0;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.kind);
    field(2, self.name);
    field(3, self.first_command);
    field(4, self.end_command);
    field(5, self.start_ns);
    field(6, self.end_ns);
  }
};

struct Extension {
  std::string type;
  SharedBytes payload;
  std::uint32_t first_command = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.type);
    field(2, self.payload);
    field(3, self.first_command);
  }
};

// Writers cut a long frame into batches of about this size.
inline constexpr std::size_t kBatchWords = 1 << 18;
inline constexpr std::size_t kBatchCommands = 1 << 16;

struct Batch {
  std::uint32_t frame = 0;
  SharedWords packets;
  SharedWords checkpoint;  // pm4::ContextState::checkpoint(); if empty, the previous batch's state goes on
  Commands commands;
  std::vector<Submit> submits;
  std::vector<Range> ranges;
  std::vector<Extension> extensions;

  static void fields(auto& self, auto&& field) {
    field(1, self.frame);
    field(2, self.packets);
    field(3, self.checkpoint);
    field(4, self.commands);
    field(5, self.submits);
    field(6, self.ranges);
    field(7, self.extensions);
  }
};

struct Note {
  bool damage = false;
  std::string text;

  static void fields(auto& self, auto&& field) {
    field(1, self.damage);
    field(2, self.text);
  }
};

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
