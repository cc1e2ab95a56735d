#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/rscap/shader_summary.h"

// The messages of hazards.proto as plain structs; that file says what each field means.
namespace rollscope::hazards {

inline constexpr const char* kExecutionType = "rollscope.hazards.Execution";

struct Shader {
  spirv::ShaderSummary summary;
  std::string unread_reason;

  static void fields(auto& self, auto&& field) {
    field(1, self.summary);
    field(2, self.unread_reason);
  }
};

struct Buffer {
  std::string name;
  std::uint64_t memory = 0;
  std::uint64_t memory_offset_bytes = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.name);
    field(2, self.memory);
    field(3, self.memory_offset_bytes);
  }
};

struct BufferRange {
  std::uint32_t buffer = 0;
  std::uint64_t offset_bytes = 0;
  std::uint64_t size_bytes = 0;

  bool operator==(const BufferRange&) const = default;

  static void fields(auto& self, auto&& field) {
    field(1, self.buffer);
    field(2, self.offset_bytes);
    field(3, self.size_bytes);
  }
};

struct Dispatch {
  std::uint32_t shader = 0;
  std::vector<BufferRange> ranges;
  BufferRange arguments;

  bool operator==(const Dispatch&) const = default;

  static void fields(auto& self, auto&& field) {
    field(1, self.shader);
    field(2, self.ranges);
    field(3, self.arguments);
  }
};

struct Transfer {
  BufferRange source;
  BufferRange destination;

  static void fields(auto& self, auto&& field) {
    field(1, self.source);
    field(2, self.destination);
  }
};

struct Barrier {
  std::uint64_t source_stages = 0;
  std::uint64_t source_access = 0;
  std::uint64_t destination_stages = 0;
  std::uint64_t destination_access = 0;
  BufferRange range;
  std::uint64_t event = 0;

  bool operator==(const Barrier&) const = default;

  static void fields(auto& self, auto&& field) {
    field(1, self.source_stages);
    field(2, self.source_access);
    field(3, self.destination_stages);
    field(4, self.destination_access);
    field(5, self.range);
    field(6, self.event);
  }
};

struct Dependency {
  std::vector<Barrier> barriers;

  bool operator==(const Dependency&) const = default;

  static void fields(auto& self, auto&& field) { field(1, self.barriers); }
};

enum class Step : std::uint8_t { kDispatch, kTransfer, kBarrier, kSetEvent };

struct Commands {
  std::vector<Step> steps;
  std::vector<std::uint32_t> step_entries;
  std::vector<Shader> shaders;
  std::vector<Buffer> buffers;
  std::vector<Dispatch> dispatches;
  std::vector<Transfer> transfers;
  std::vector<Dependency> dependencies;

  static void fields(auto& self, auto&& field) {
    field(1, self.steps);
    field(2, self.step_entries);
    field(3, self.shaders);
    field(4, self.buffers);
    field(5, self.dispatches);
    field(6, self.transfers);
    field(7, self.dependencies);
  }
};

enum class SyncKind : std::uint8_t { kSignal, kWait, kEarlyWait, kHostWait, kDeviceIdle };

struct Sync {
  SyncKind kind = SyncKind::kSignal;
  std::uint64_t queue = 0;
  std::uint64_t timeline = 0;
  std::uint64_t value = 0;
  std::uint64_t stages = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.kind);
    field(2, self.queue);
    field(3, self.timeline);
    field(4, self.value);
    field(5, self.stages);
  }
};

enum class RaceKind : std::uint8_t { kBetweenGroups, kWithinGroup, kAcrossWeakBarrier };
inline constexpr std::size_t kRaceKinds = 3;

struct Conflict {
  RaceKind kind = RaceKind::kBetweenGroups;
  std::uint64_t offset_bytes = 0;
  std::uint64_t size_bytes = 0;
  std::uint32_t first_group = 0;
  std::uint32_t second_group = 0;

  static void fields(auto& self, auto&& field) {
    field(1, self.kind);
    field(2, self.offset_bytes);
    field(3, self.size_bytes);
    field(4, self.first_group);
    field(5, self.second_group);
  }
};

struct Region {
  BufferRange range;
  std::vector<std::uint32_t> bindings;
  std::vector<std::uint64_t> racing_bytes;
  std::vector<std::uint32_t> strip_between;
  std::vector<std::uint32_t> strip_within;
  std::vector<Conflict> conflicts;

  static void fields(auto& self, auto&& field) {
    field(1, self.range);
    field(2, self.bindings);
    field(3, self.racing_bytes);
    field(4, self.strip_between);
    field(5, self.strip_within);
    field(6, self.conflicts);
  }
};

struct Check {
  std::string unchecked_reason;
  std::uint32_t sites_run = 0;
  bool too_many_barriers = false;
  std::vector<Region> regions;
  std::uint32_t group_count = 0;
  std::vector<std::uint64_t> group_start_ns;
  std::vector<std::uint64_t> group_end_ns;

  static void fields(auto& self, auto&& field) {
    field(1, self.unchecked_reason);
    field(2, self.sites_run);
    field(3, self.too_many_barriers);
    field(4, self.regions);
    field(5, self.group_count);
    field(6, self.group_start_ns);
    field(7, self.group_end_ns);
  }
};

struct Execution {
  std::uint64_t device = 0;
  std::uint64_t sequence = 0;
  std::uint64_t queue = 0;
  std::vector<Sync> syncs;
  Commands commands;
  std::vector<Check> checks;

  static void fields(auto& self, auto&& field) {
    field(1, self.device);
    field(2, self.sequence);
    field(3, self.queue);
    field(4, self.syncs);
    field(5, self.commands);
    field(6, self.checks);
  }
};

}  // namespace rollscope::hazards
