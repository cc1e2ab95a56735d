#include "core/hardware/card.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>

#include "core/base/units.h"

namespace rollscope {

const Gpu& gpuOfCard(const Gpu& relative, const card::Card& present) {
  Gpu gpu = relative;
  const auto take = [](std::uint32_t& figure, std::uint32_t reported, std::uint32_t least, std::uint32_t most) {
    figure = reported >= least && reported <= most ? reported : figure;
  };
  take(gpu.shader_engines, present.shader_engines, 1, 32);
  take(gpu.render_backends, present.render_backends, 1, 64);
  take(gpu.compute_units, present.compute_units, 1, 1024);
  take(gpu.clock_mhz, present.clock_mhz, 200, 10'000);
  const auto identity = [](const Gpu& of) {
    return std::tuple(of.name, of.shader_engines, of.render_backends, of.compute_units, of.clock_mhz);
  };
  if (identity(gpu) == identity(relative)) {
    return relative;
  }
  static std::mutex mutex;
  static std::map<decltype(identity(gpu)), Gpu> cards;
  const std::scoped_lock lock(mutex);
  return cards.try_emplace(identity(gpu), gpu).first->second;
}

std::string describeFigures(const Gpu& gpu) {
  return fmt::format("{}, {} and {} at {} MHz", countOf(gpu.shader_engines, "shader engine"),
                     countOf(gpu.render_backends, "render backend"), countOf(gpu.compute_units, "compute unit"),
                     formatCount(gpu.clock_mhz));
}

}  // namespace rollscope
