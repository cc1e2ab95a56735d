// AMD's GPU families, and the figures of each known GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "capture_format/support/result.h"

namespace rollscope {

enum class Family : std::uint8_t { kGfx8, kGfx9, kGfx10, kGfx10_3, kGfx11, kGfx11_5, kGfx12 };
inline constexpr std::size_t kFamilyCount = 7;

std::string_view familyName(Family family);

inline constexpr std::uint32_t kContextBanks = 8;

struct Gpu {
  std::string_view name;
  Family family;
  std::uint32_t shader_engines;
  std::uint32_t render_backends;
  std::uint32_t clock_mhz;
  std::uint32_t compute_units;
  std::uint32_t wave_slots;  // of a SIMD
  std::uint32_t vgprs;       // of a SIMD, for waves of 64

  std::int64_t clockHz() const { return std::int64_t{clock_mhz} * 1'000'000; }
  std::uint32_t simds() const { return compute_units * (family >= Family::kGfx10 ? 2 : 4); }
  std::uint32_t pixelsPerCycle() const { return render_backends * (family >= Family::kGfx10_3 ? 8 : 4); }
};

std::span<const Gpu> knownGpus();

// The GPU that stands for a family when nothing more is known.
const Gpu& typicalGpu(Family family);

// Takes a GPU's name or a family's, in any letter case. The error lists the names.
Result<const Gpu*> findGpu(std::string_view name);

// The GPU or family that a part of a file name gives, as in "frame.gfx10.3.pm4"; null if none does. A word can be a
// GPU's name by chance, so a family that disagrees wins.
const Gpu* gpuFromFileName(std::string_view file_name);

// The GPU in a driver's name for a device, such as "Radeon RX 6700 (radeonsi, navi22, ...)"; null if there is none.
// For a chip that is not in the list, that is `relative` if it is of the same family, or else the typical one.
const Gpu* gpuOfChip(std::string_view device_name, const Gpu* relative);

// The banks that draws take in turn. Bank 0 holds clear state, and gfx10.3 leaves bank 2 empty.
std::vector<std::uint8_t> usableBanks(Family family);

}  // namespace rollscope
