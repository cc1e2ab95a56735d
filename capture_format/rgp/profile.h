// Radeon GPU Profiler files, in the older chunk chain ("legacy") or in AMD's RDF container.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/code_object/code_object.h"
#include "capture_format/sqtt/decoder.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::rgp {

// The largest GPUs have 32 shader engines.
inline constexpr std::size_t kMaxStreams = 256;

// Zero stands for a value that the writer did not give.
struct Device {
  std::string name;  // some writers give one name to every GPU; the IP level is reliable
  std::uint32_t device_id = 0;
  std::uint32_t revision = 0;
  std::uint32_t ip_major = 0;
  std::uint32_t ip_minor = 0;
  std::uint32_t shader_engines = 0;
  std::uint32_t working_engines = 0;  // less those whose units are all fused off
  std::uint32_t cus_per_engine = 0;
  std::uint32_t simds_per_cu = 0;
  std::uint32_t slots_per_simd = 0;
  std::uint32_t vgprs_per_simd = 0;
  std::uint32_t hardware_contexts = 0;
  std::uint64_t shader_clock_hz = 0;
  std::uint64_t memory_clock_hz = 0;
  std::uint64_t timestamp_hz = 0;
  std::uint64_t vram_bytes = 0;
  std::uint32_t bus_width_bits = 0;
  std::uint32_t l2_bytes = 0;
  std::uint32_t lds_bytes = 0;
  std::string memory_type;
};

struct Host {
  std::string cpu;
  std::uint32_t logical_cores = 0;
  std::uint32_t ram_megabytes = 0;
  std::string json;  // RDF's SystemInfo chunk, which stands in for the fields above
};

enum class Api : std::uint8_t { kUnknown, kVulkan, kDirect3D9, kDirect3D11, kDirect3D12, kOpenGl, kOpenCl, kHip };

struct Stream {
  std::uint32_t shader_engine = 0;
  std::uint32_t traced_cu = 0;
  Bytes tokens;
  std::string place;  // for messages, such as "SQTT data chunk 3 at byte 81920"
};

struct Pipeline {
  std::uint64_t api_hash = 0;  // as in bind markers
  std::string name;
  std::uint64_t hash = 0;  // as its code has it
};

struct Code {
  std::shared_ptr<const code::CodeObject> object;
  std::uint64_t hash = 0;
  std::vector<std::uint64_t> addresses;  // at which it was loaded
};

struct Kernel {
  std::uint64_t entry_address = 0;
  std::string name;
};

struct Queue {
  enum class Type : std::uint8_t { kUnknown, kUniversal, kCompute, kDma };
  std::uint64_t id = 0;
  Type type = Type::kUnknown;
};

struct QueueEvent {
  enum class Kind : std::uint8_t { kSubmit, kSignal, kWait, kPresent };
  Kind kind = Kind::kSubmit;  // a submit has an event for each of its command buffers
  std::uint32_t queue = 0;    // an index into Profile::queues
  std::uint32_t command_buffer = 0;
  std::uint32_t position = 0;  // within its submit
  std::uint64_t frame = 0;
  std::uint64_t gpu_start_ticks = 0;
  std::uint64_t gpu_end_ticks = 0;
};

// Streams point into the file or into `unpacked`, so a profile must not outlive the file's bytes.
struct Profile {
  Profile() = default;
  Profile(Profile&&) = default;
  Profile& operator=(Profile&&) = default;

  std::string container;
  std::string recorded_at;  // the writer's local time; empty if not stored
  std::optional<Device> device;
  Host host;
  Api api = Api::kUnknown;
  std::uint32_t api_major = 0;
  std::uint32_t api_minor = 0;
  std::vector<Stream> streams;
  std::vector<Pipeline> pipelines;
  std::vector<Kernel> kernels;
  std::vector<Code> code;
  std::uint32_t code_objects = 0;  // with those that cannot be read
  std::vector<Queue> queues;
  std::vector<QueueEvent> queue_events;
  std::vector<std::string> damage;  // each names a chunk, its offset and the cause
  std::vector<std::string> notes;   // what was sound but skipped
  std::deque<std::vector<std::uint8_t>> unpacked;
};

// True for either container, also for an RDF file that some other tool wrote.
bool looksLikeProfile(Bytes file);

// Fails only if nothing can be read; what is sound in a damaged file is returned.
Result<Profile> readProfile(Bytes file);

sqtt::StreamHint hintFor(const Profile& profile, const Stream& stream);
std::string_view apiName(Api api);
std::string_view queueName(Queue::Type type);

}  // namespace rollscope::rgp
