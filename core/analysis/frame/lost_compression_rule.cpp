#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/analysis/frame/advice.h"
#include "core/analysis/frame/vulkan_words.h"
#include "core/hardware/api_calls.h"

namespace rollscope {
namespace {

constexpr Rule kLostCompression{"lost-compression", "A large target is not compressed", Severity::kInfo,
                                "packets that bind targets, for a GPU before gfx12"};

class LostCompressionRule : public AdvicePass {
 public:
  explicit LostCompressionRule(const ModelSettings& model) : AdvicePass(kLostCompression, model) {}

 private:
  bool canJudge(const Capture& capture, const Block& block) const override {
    return capture.gpu->family < Family::kGfx12 && AdvicePass::canJudge(capture, block);
  }

  // Samples, mips and layers cost compression on some GPUs too, but a program cannot do without them.
  static bool lostIt(const Target& target) {
    return !target.isDepth() && (target.compression.value_or(kDcc) & kDcc) == 0 && !target.linear &&
           target.samples == 1 && !target.has_mips_or_layers && target.pixels() > kSmallTargetPixels;
  }

  void look(const Capture& capture, const Block& block) override {
    if (std::exchange(frame_, block.frame) != block.frame) {
      seen_.clear();
    }
    // A real window's image may be tiled and uncompressed for the display's sake. The last pass draws to it.
    const std::vector<Target>& last = block.passes.empty() ? std::vector<Target>() : block.passes.back().targets;
    if (!capture.info.virtual_device && !last.empty()) {
      seen_.insert(last.front().address);
    }
    for (const RenderPass& pass : block.passes) {
      std::size_t row = pass.first_row;
      for (; row < pass.end_row && (!block.isDraw(row) || block.isDriversDraw(row)); ++row) {
      }
      for (const Target& target : pass.targets) {
        // gfx8 pads sizes, so there the scissor tells better whether the driver took it for small.
        if (row < pass.end_row && lostIt(target) &&
            (capture.gpu->family > Family::kGfx8 || block.rolls->area[row] > kSmallTargetPixels) &&
            seen_.insert(target.address).second) {
          judge(capture, block, row, target);
        }
      }
    }
  }

  // Where the image is known, there is advice only if the program can do something about it.
  void judge(const Capture& capture, const Block& block, std::size_t row, const Target& target) {
    const std::vector<CompressionObstacle> obstacles = compressionObstacles(capture.gpu->family, target);
    const bool avoidable = !obstacles.empty() && std::none_of(obstacles.begin(), obstacles.end(),
                                                              [](const auto& each) { return each.remedy.empty(); });
    if (!block.counts(row) || (target.image && (target.image->in_swapchain || !avoidable))) {
      return;
    }
    see(block, row, 0, target.pixels());
    const std::string name = imageName(target);
    for (const CompressionObstacle& obstacle : obstacles) {
      cite(fmt::format("{} has {}",
                       name.empty() ? fmt::format("an image of {}x{}", target.width, target.height) : "'" + name + "'",
                       joinObstacles(obstacles)),
           obstacle.remedy);
    }
  }

  void word(const Capture& capture, const Sightings& seen, Finding& finding) const override {
    finding.message =
        fmt::format("{} {} no DCC, so all of {} pixels are written and read in full. {}.",
                    countOf(seen.count, "tiled colour target"), seen.where() + (seen.count == 1 ? " has" : " have"),
                    formatCount(seen.pixels),
                    seen.examples.empty() ? "Packets do not say which of the image's flags is the reason"
                                          : fmt::format("The reason: {}", fmt::join(seen.examples, "; ")));
    const std::string in_vulkan =
        !seen.remedies.empty()
            ? fmt::to_string(fmt::join(seen.remedies, " "))
            : fmt::format("With MUTABLE_FORMAT, list the formats in a VkImageFormatListCreateInfo. {}",
                          capture.gpu->family < Family::kGfx10
                              ? "On this GPU also avoid STORAGE usage, concurrent sharing and the GENERAL layout."
                              : "Avoid STORAGE usage with a format that has atomics, such as R32_UINT.");
    finding.remedy = ApiAdvice{.vulkan = in_vulkan,
                               .direct3d =
                                   "Give the texture a format that is not TYPELESS, and allow unordered access only if "
                                   "shaders store to it.",
                               .webgpu =
                                   "Give the texture STORAGE_BINDING only if shaders store to it, and no viewFormats "
                                   "that it does not need."}
                         .in(capture.info.api);
  }

  std::uint32_t frame_ = 0;
  std::set<std::uint64_t> seen_;  // addresses, in this frame
};

}  // namespace

std::unique_ptr<Pass> makeLostCompressionRule(const ModelSettings& settings) {
  return std::make_unique<LostCompressionRule>(settings);
}

}  // namespace rollscope
