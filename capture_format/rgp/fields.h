// The fields that both containers of a .rgp file lay out alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/rgp/profile.h"

namespace rollscope::rgp {

inline std::uint32_t u32At(Bytes bytes, std::uint64_t offset) { return loadAt<std::uint32_t>(bytes, offset); }
inline std::uint64_t u64At(Bytes bytes, std::uint64_t offset) { return loadAt<std::uint64_t>(bytes, offset); }

// As much of the range as exists.
Bytes clippedRange(Bytes bytes, std::uint64_t offset, std::uint64_t size);

// A fixed-size text field, which lacks its terminator when it is full.
std::string textAt(Bytes bytes, std::uint64_t offset, std::uint64_t size);

// Both containers store the device's fields in the same groups, at these offsets.
struct DeviceLayout {
  std::uint32_t clocks;
  std::uint32_t timestamp_hz;
  std::uint32_t identity;
  std::uint32_t memory;
  std::uint32_t unit_masks;
};

Device readDevice(Bytes chunk, const DeviceLayout& layout);

// Takes RDF's number for the type.
std::string memoryTypeName(std::uint32_t type);

Queue::Type queueType(std::uint8_t type);

// Adds a message unless it is there already. A ruined file has no end of them, so the list is bounded.
void addMessage(std::vector<std::string>& messages, std::string message);

// Adds a stream unless there are more than any GPU gives.
void addStream(Profile& profile, Stream stream);

}  // namespace rollscope::rgp
