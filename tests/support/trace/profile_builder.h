// Makes up .rgp files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/rgp/profile.h"

namespace rollscope::test {

enum class Container : std::uint8_t { kLegacy, kRdf, kRdfCompressed };

// A synthetic .rgp file of a Vulkan program on a small gfx11 GPU: 2 compute units an engine, so 64 wave slots.
struct ProfileSpec {
  std::vector<std::string> streams;
  std::vector<rgp::Pipeline> pipelines;
  std::vector<rgp::QueueEvent> queue_events;  // all on one universal queue
  std::uint32_t ip_code = 12;                 // legacy only: 3 is gfx8
  bool unknown_chunk = false;
  bool idle_gpus = false;  // RDF only: others are described before and after the traced one
  std::string code_object;
  std::uint64_t code_hash = 0;
  std::uint64_t load_address = 0;
};

inline constexpr std::uint64_t kSyntheticClockHz = 2'000'000'000;
inline constexpr std::uint64_t kSyntheticTimestampHz = 100'000'000;

std::string buildProfile(const ProfileSpec& spec, Container container);

}  // namespace rollscope::test
