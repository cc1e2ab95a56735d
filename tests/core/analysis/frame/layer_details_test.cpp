#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capture_format/rscap/codec.h"
#include "core/analysis/analyzer.h"
#include "core/analysis/frame/vulkan_words.h"
#include "tests/core/analysis/frame/frame_packets.h"
#include "tests/support/captures.h"
#include "tests/support/table_rows.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::uint32_t kStorageImage = 8;
constexpr std::uint32_t kMutableImage = 8;

// Packets, with the commands that the layer would have seen.
struct LayeredFrame {
  void add(EventKind kind, std::uint32_t first_word, std::uint32_t end_word) {
    commands.kind.push_back(kind);
    commands.name.push_back(kind == EventKind::kBarrier ? 1 : 0);
    commands.first_word.push_back(first_word);
    commands.end_word.push_back(end_word);
  }

  void draw() {
    const std::uint32_t first = packets.size();
    add(EventKind::kDraw, first, packets.draw().size());
  }

  void barrier(const rendering::Resource& resource) {
    noted.dependencies.push_back(
        {static_cast<std::uint32_t>(commands.size()), 0x400, 0x100, 0x80, 0x20, false, {resource}});
    const std::uint32_t last = commands.end_word.empty() ? 0 : commands.end_word.back();
    add(EventKind::kBarrier, last, last);
  }

  void pass(const rendering::Attachment& attachment) {
    const auto first = static_cast<std::uint32_t>(commands.size());
    noted.passes.push_back({first, first + 1, {attachment}});
    draw();
  }

  Capture load(std::vector<rscap::Extension> extensions = {}) const {
    rscap::Batch batch = batchOf(packets);
    batch.commands = commands;
    batch.ranges = ranges;
    extensions.push_back(rscap::makeExtension(noted));
    batch.extensions = std::move(extensions);
    return loadBatches({batch}, {.strings = {"vkCmdPipelineBarrier"}});
  }

  FramePackets packets;
  rscap::Commands commands;
  std::vector<rscap::Range> ranges;
  rendering::Commands noted;
};

TEST(LayerDetails, MergedBarriersShareAGapAndATransferPartsThem) {
  LayeredFrame frame;
  frame.packets.colour(1);
  frame.draw();
  frame.barrier({"albedo", true, 0, 8, 8, 2, 6});
  frame.barrier({.size_bytes = 64});
  frame.ranges.push_back({.kind = rscap::RangeKind::kTransfer,
                          .first_command = 3,
                          .end_command = 3,
                          .first_word = frame.packets.drain().size()});
  frame.packets.driversDraw();
  frame.barrier({"copy"});
  frame.packets.drain();
  frame.draw();
  frame.packets.drain();
  frame.draw();
  const TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("barriers", "calls", source), "[2,1,null]");
  EXPECT_EQ(columnOf("barriers", "driver_work", source), "[0,0,null]");
  EXPECT_EQ(columnOf("barriers", "resources", source),
            R"x(["albedo (COLOR_ATTACHMENT to TRANSFER_SRC), a buffer of 64 bytes","copy",null])x");
  EXPECT_EQ(rowsOf("barriers", source)[0]["source"], "COLOR_ATTACHMENT_OUTPUT: COLOR_ATTACHMENT_WRITE");
  EXPECT_EQ(rowsOf("barriers", source)[0]["destination"], "FRAGMENT_SHADER: SHADER_READ");
  EXPECT_EQ(source.capture->names.text(source.capture->blocks[0]->events.name[1]), "vkCmdPipelineBarrier");
}

TEST(LayerDetails, APassLoadsAsItsFirstPartAndStoresAsItsLast) {
  LayeredFrame frame;
  frame.packets.colour(1).driversDraw().colour(2).driversDraw().colour(1);
  frame.pass({{"light"}, 0, 1, 0});
  frame.pass({{"light"}, 0, 0, 1});
  const TableSource source = sourceOf(frame.load());
  EXPECT_EQ(columnOf("targets", "image", source), R"(["light",null,"light"])");
  EXPECT_EQ(columnOf("targets", "load", source), R"([null,null,"clear"])");
  EXPECT_EQ(columnOf("targets", "store", source), R"([null,null,"dont_care"])");
}

TEST(LayerDetails, LostCompressionIsRaisedOnlyForWhatTheProgramCanChange) {
  const auto message = [](const rendering::Image& image) -> std::string {
    LayeredFrame frame;
    frame.packets.colour(1, 1024, FramePackets::kRgba8);
    frame.pass({image});
    const Report report = analyze(frame.load());
    return report.find("lost-compression") != nullptr ? report.find("lost-compression")->message : "none";
  };
  EXPECT_THAT(message({.name = "albedo", .flags = kMutableImage}), HasSubstr("'albedo' has MUTABLE_FORMAT"));
  EXPECT_EQ(message({.flags = kMutableImage, .lists_formats = true}), "none");
  EXPECT_EQ(message({.flags = kMutableImage, .external = true}), "none");
  EXPECT_EQ(message({.flags = kMutableImage, .in_swapchain = true}), "none");
}

TEST(LayerDetails, StorageUsageCostsCompressionOnlyBeforeGfx10OrWithAtomics) {
  Target target{.width = 1024, .height = 1024, .format = 10, .compression = 0};
  target.image = std::make_shared<rendering::Image>(rendering::Image{.usage = kStorageImage});
  EXPECT_EQ(joinObstacles(compressionObstacles(Family::kGfx9, target)), "STORAGE usage");
  EXPECT_EQ(joinObstacles(compressionObstacles(Family::kGfx10_3, target)), "");
  target.format = 4;
  EXPECT_THAT(joinObstacles(compressionObstacles(Family::kGfx10_3, target)), HasSubstr("atomics"));
  target.compression = kDcc;
  EXPECT_EQ(joinObstacles(compressionObstacles(Family::kGfx9, target)), "");
}

TEST(LayerDetails, TheHtmlShowsAPictureOnlyIfItIsWhole) {
  const auto html = [](const rendering::Picture& picture, std::uint32_t command = 0) {
    LayeredFrame frame;
    frame.packets.colour(1);
    frame.pass({{"<b>albedo"}});
    rscap::Extension extension = rscap::makeExtension(picture);
    extension.first_command = command;
    return exported(frame.load({extension}), "html");
  };
  const std::string whole = html({2, 1, "abcdef"});
  EXPECT_THAT(whole, HasSubstr("data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAAB"));  // a PNG of 2 by 1
  EXPECT_THAT(whole, HasSubstr("&#60;b&#62;albedo"));
  EXPECT_THAT(html({2, 2, "abcdef"}), Not(HasSubstr("<img")));
  EXPECT_THAT(html({1000, 1, std::string(3000, 'x')}), Not(HasSubstr("<img")));
  EXPECT_THAT(html({2, 1, "abcdef"}, 7), Not(HasSubstr("<img")));
}

}  // namespace
}  // namespace rollscope::test
