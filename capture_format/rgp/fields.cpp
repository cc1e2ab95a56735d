#include "capture_format/rgp/fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace rollscope::rgp {

Bytes clippedRange(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  return offset > bytes.size() ? Bytes{} : bytes.subspan(offset, std::min(size, bytes.size() - offset));
}

std::string textAt(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  const std::string_view text = asText(clippedRange(bytes, offset, size));
  return std::string(text.substr(0, text.find('\0')));
}

Device readDevice(Bytes chunk, const DeviceLayout& layout) {
  constexpr std::uint32_t kMaskedEngines = 32;
  const std::uint32_t engines = u32At(chunk, layout.identity + 16);
  std::uint32_t with_units = 0;
  for (std::uint32_t engine = 0; engine < std::min(engines, kMaskedEngines); ++engine) {
    with_units += u32At(chunk, layout.unit_masks + 4 * engine) != 0 ? 1 : 0;
  }
  return {
      .name = textAt(chunk, layout.memory + 24, 256),
      .device_id = u32At(chunk, layout.identity),
      .revision = u32At(chunk, layout.identity + 4),
      .shader_engines = engines,
      .working_engines = with_units != 0 ? with_units : engines,
      .cus_per_engine = u32At(chunk, layout.identity + 20),
      .simds_per_cu = u32At(chunk, layout.identity + 24),
      .slots_per_simd = u32At(chunk, layout.identity + 28),
      .vgprs_per_simd = u32At(chunk, layout.identity + 8),
      .hardware_contexts = u32At(chunk, layout.identity + 48),
      .shader_clock_hz = u64At(chunk, layout.clocks),
      .memory_clock_hz = u64At(chunk, layout.clocks + 8),
      .timestamp_hz = u64At(chunk, layout.timestamp_hz),
      .vram_bytes = u64At(chunk, layout.memory),
      .bus_width_bits = u32At(chunk, layout.memory + 8),
      .l2_bytes = u32At(chunk, layout.memory + 12),
      .lds_bytes = u32At(chunk, layout.memory + 20),
  };
}

std::string memoryTypeName(std::uint32_t type) {
  constexpr auto kNames = std::to_array<const char*>({"", "DDR", "DDR2", "DDR3", "DDR4", "DDR5", "GDDR3", "GDDR4",
                                                      "GDDR5", "GDDR6", "HBM", "HBM2", "HBM3", "LPDDR4", "LPDDR5"});
  return type < kNames.size() ? kNames[type] : "";
}

Queue::Type queueType(std::uint8_t type) {
  return type <= static_cast<std::uint8_t>(Queue::Type::kDma) ? static_cast<Queue::Type>(type) : Queue::Type::kUnknown;
}

void addMessage(std::vector<std::string>& messages, std::string message) {
  constexpr std::size_t kMaxMessages = 32;
  if (messages.size() < kMaxMessages && std::find(messages.begin(), messages.end(), message) == messages.end()) {
    messages.push_back(std::move(message));
  }
}

void addStream(Profile& profile, Stream stream) {
  if (profile.streams.size() < kMaxStreams) {
    profile.streams.push_back(std::move(stream));
  } else {
    addMessage(profile.damage, fmt::format("{} is skipped: the limit is {} thread traces", stream.place, kMaxStreams));
  }
}

}  // namespace rollscope::rgp
