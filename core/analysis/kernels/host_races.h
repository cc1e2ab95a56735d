// The finding for a host that touches mapped memory before it has waited for the work that uses it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/kernels/kernel_faults.h"

namespace rollscope::races {

inline constexpr Rule kHostRace{"host-race", "Race with the host", Severity::kError, kNeedsCheck, true};

// Keeps the host's accesses whose byte the device is known to have used, one of them writing.
class HostRaces {
 public:
  void add(const LocatedExecution& located);
  std::optional<Finding> finding(const Capture& capture) const;

 private:
  struct Race {
    std::string place;
    std::uint64_t offset_bytes = 0;  // in its buffer
    bool may_be_read = false;
    bool device_writes = false;
    // Of a dispatch. A transfer has none of these.
    std::optional<EventIndex> event;
    PipelineId pipeline = 0;
    hazards::TracedShader shader;
    std::size_t binding = 0;
  };

  static std::optional<Race> raceWith(const LocatedExecution& located, const hazards::HostAccess& access);

  std::optional<Race> first_;
  std::uint64_t count_ = 0;
  std::vector<EventIndex> events_;
};

}  // namespace rollscope::races
