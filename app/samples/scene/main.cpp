#include <fmt/format.h>
#include <rollscope.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <stdexcept>

#include "app/samples/common/run_sample.h"
#include "app/samples/scene/renderer.h"

namespace rollscope::samples {
namespace {

struct SceneOptions {
  std::string order = "interleaved";
  std::string size = "small";
  std::uint32_t side = 0;
  std::uint32_t draws = 1000;
  std::uint32_t materials = 10;
  std::uint32_t frames = 1;
  bool redundant = false;
  bool quiet = false;
  std::string image;
};

void describe(CLI::App& app, SceneOptions& options) {
  app.name("rollscope-scene");
  app.description("Draws quads of several materials off screen, in an order that rolls the context often or seldom.");
  app.option_defaults()->always_capture_default();
  app.add_option("--order", options.order, "Change material with every draw, or draw each material's quads together")
      ->check(CLI::IsMember({"interleaved", "batched"}));
  app.add_option("--size", options.size, "Quads of 8x8 or 256x256 pixels")->check(CLI::IsMember({"small", "large"}));
  app.add_option("--side", options.side, "Quads of this many pixels a side, in place of --size")
      ->check(CLI::Range(1, 1000));
  app.add_option("--draws", options.draws, "Draws in a frame")->check(CLI::Range(1, 1'000'000));
  app.add_option("--materials", options.materials, "Pipelines that differ in state")->check(CLI::Range(1, 1000));
  app.add_option("--frames", options.frames, "Frames to draw")->check(CLI::Range(1, 1'000'000));
  app.add_flag("--redundant", options.redundant, "Set an unchanged scissor before each draw");
  app.add_flag("--quiet", options.quiet, "Print nothing but errors");
  app.add_option("--image", options.image, "Save the last frame as a PPM file");
}

// Each quad is nearer than the last, and keeps its depth when sorted, so both orders give one image.
std::vector<Quad> layOut(const SceneOptions& options) {
  const std::uint32_t named_side = options.size == "small" ? 8 : 256;
  const std::uint32_t side = options.side != 0 ? options.side : named_side;
  std::minstd_rand random;
  const auto below = [&](std::uint32_t limit) { return static_cast<std::uint32_t>(random() % limit); };
  std::vector<Quad> quads;
  quads.reserve(options.draws);
  for (std::uint32_t index = 0; index < options.draws; ++index) {
    quads.push_back({.x = below(kTargetSize.width - side),
                     .y = below(kTargetSize.height - side),
                     .side_pixels = side,
                     .depth = static_cast<float>(options.draws - index) / (options.draws + 1),
                     .rgba = below(1 << 24) | 0xFF404040,
                     .material = index % options.materials});
  }
  if (options.order == "batched") {
    std::stable_sort(quads.begin(), quads.end(), [](const Quad& a, const Quad& b) { return a.material < b.material; });
  }
  return quads;
}

void savePpm(const std::string& path, std::span<const std::uint8_t> rgba) {
  std::string contents = fmt::format("P6\n{} {}\n255\n", kTargetSize.width, kTargetSize.height);
  for (std::size_t pixel = 0; pixel < rgba.size(); pixel += 4) {
    contents.append(reinterpret_cast<const char*>(&rgba[pixel]), 3);
  }
  std::ofstream file(path, std::ios::binary);
  if (!(file << contents << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write {}", path));
  }
}

int run(const SceneOptions& options) {
  const std::vector<Quad> quads = layOut(options);
  Gpu gpu("rollscope-scene", VK_QUEUE_GRAPHICS_BIT);
  Renderer renderer(gpu, options.materials);
  for (std::uint32_t frame = 1; frame <= options.frames; ++frame) {
    renderer.draw(quads, options.redundant);
    if (frame == options.frames && !options.image.empty()) {
      savePpm(options.image, renderer.readPixels());
    }
    rollscopeEndFrame();
  }
  if (!options.quiet) {
    const std::string size = options.side != 0 ? fmt::format("{0}x{0}", options.side) : options.size;
    fmt::print("{} {} {} draws a frame on {}\n", options.draws, size, options.order, gpu.deviceName());
  }
  return 0;
}

}  // namespace
}  // namespace rollscope::samples

int main(int argc, char** argv) {
  using namespace rollscope::samples;
  return runSample(argc, argv, describe, run);
}
