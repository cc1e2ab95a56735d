#include "capture_format/sqtt/markers/rocm.h"

#include <array>
#include <optional>
#include <utility>

#include "capture_format/support/bytes.h"

namespace rollscope::markers {

std::vector<RocmLoad> rocmLoads(const sqtt::EngineTrace& stream) {
  constexpr std::uint16_t kUserdata2 = 0xC342;
  constexpr std::uint32_t kCodeObjectOp = 4;
  constexpr std::uint32_t kOpWithoutValue = 6;
  enum Field : std::uint8_t { kLast = 0, kAddressLow = 2, kAddressHigh = 3, kIdLow = 5, kIdHigh = 6 };

  std::vector<RocmLoad> loads;
  bool announced = false;
  std::optional<std::uint32_t> header;  // of the value to come
  std::array<std::uint64_t, 16> fields{};
  for (const sqtt::Token& token : stream.tokens) {
    if (!token.isMarkerWord() || token.index != kUserdata2) {
      continue;
    }
    if (const auto taken = std::exchange(header, std::nullopt)) {
      if (bitsOf(*taken, 7, 0) != kCodeObjectOp) {
        continue;
      }
      fields[bitsOf(*taken, 11, 8)] = token.value;
      const bool unloads = token.value % 2 == 1;
      if (bitsOf(*taken, 11, 8) == kLast && !unloads) {
        loads.push_back({token.value >> 2 != 0 ? token.value >> 2 : fields[kIdHigh] << 32 | fields[kIdLow],
                         bitsOf(fields[kAddressHigh] << 32 | fields[kAddressLow], 47, 0)});
      }
    } else if (token.value == kRocmAnnouncement) {
      announced = true;
    } else if (announced && bitsOf(token.value, 7, 0) != kOpWithoutValue) {
      header = token.value;
    }
  }
  return loads;
}

}  // namespace rollscope::markers
