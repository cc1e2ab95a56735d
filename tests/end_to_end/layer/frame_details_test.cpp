#include <set>
#include <string>
#include <vector>

#include "capture_format/pm4/packet.h"
#include "tests/end_to_end/layer/validated_recording.h"
#include "tests/support/table_rows.h"

namespace rollscope::test {
namespace {

class FrameDetails : public ValidatedRecording {
 protected:
  static Arguments deferred(const Arguments& arguments) {
    return Arguments{buildPath("test-bin/deferred")} + arguments;
  }

  static std::vector<rendering::Picture> picturesOf(const Capture& capture) {
    std::vector<rendering::Picture> pictures;
    for (const auto& block : capture.blocks) {
      for (const RenderPass& pass : block->passes) {
        if (pass.picture) {
          pictures.push_back(*pass.picture);
        }
      }
    }
    return pictures;
  }

  const Arguments pictured_ = navi21_ + Arguments{"--measure-work", "--pictures"};
};

TEST_F(FrameDetails, EachPassHasItsImagesItsCodeAndItsPicture) {
  const Capture capture = recordValidated(pictured_ + Arguments{"--isa"}, deferred({"72", "1"}));
  const TableSource source = sourceOf(capture);
  EXPECT_EQ(
      columnOf("passes", "images", source),
      R"(["shadow map","albedo, normals, depth","occlusion","light","sparks","bright","bloom","toned","final","minimap"])");
  EXPECT_THAT(columnOf("targets", "load", source),
              testing::StartsWith(R"(["clear","clear","clear","clear","dont_care")"));
  EXPECT_THAT(columnOf("barriers", "resources", source),
              HasSubstr("occlusion (COLOR_ATTACHMENT to SHADER_READ_ONLY), light (UNDEFINED to COLOR_ATTACHMENT)"));
  EXPECT_THAT(columnOf("shaders", "instructions", source), testing::Not(HasSubstr("null")));
  EXPECT_THAT(columnOf("isa", "text", source), HasSubstr("s_endpgm"));

  const std::vector<rendering::Picture> pictures = picturesOf(capture);
  ASSERT_EQ(pictures.size(), 10U);
  EXPECT_EQ(pictures[9].width, 16U);
  const std::string& albedo = pictures[1].rgb;
  EXPECT_EQ(albedo.substr(0, 3), std::string(3, '\0'));  // the sky
  const std::size_t ground = std::size_t{3} * (50 * 128 + 64);
  EXPECT_GT(static_cast<std::uint8_t>(albedo.at(ground + 1)), static_cast<std::uint8_t>(albedo.at(ground + 2)) + 30);
}

TEST_F(FrameDetails, AWindowsReusedCommandBuffersGiveEachFrameItsOwnPicture) {
  const Capture capture = recordValidated(pictured_ + Arguments{"--frames", "2-7"}, {"vkcube", "--c", "9"});
  std::set<std::string> unlike;
  for (const rendering::Picture& picture : picturesOf(capture)) {
    EXPECT_EQ(picture.width, 256U);
    unlike.insert(picture.rgb);
  }
  EXPECT_EQ(unlike.size(), 6U);
  EXPECT_THAT(columnOf("targets", "image", sourceOf(capture)), HasSubstr("swapchain"));
}

TEST_F(FrameDetails, AMutableImageLosesCompressionAndTagsLeaveBarriersAsTheyAre) {
  const auto waits_and_flushes = [&] {
    std::vector<pm4::Opcode> found;
    pm4::forEachPacket(loadCapture(capture_).value().blocks.at(0)->rolls->packets, [&](const pm4::Packet& packet) {
      if (packet.opcode == pm4::Opcode::kReleaseMem || packet.opcode == pm4::Opcode::kAcquireMem ||
          packet.opcode == pm4::Opcode::kEventWrite) {
        found.push_back(packet.opcode);
      }
    });
    return found;
  };
  EXPECT_THAT(recordAndReport(navi21_, deferred({"720", "1", "mutable"}))["findings"].dump(),
              HasSubstr("'albedo' has MUTABLE_FORMAT"));
  EXPECT_EQ(recordAndReport(navi21_, deferred({"720", "1"}))["findings"].dump(), "[]");
  const std::vector<pm4::Opcode> tagged = waits_and_flushes();
  ASSERT_EQ(record(navi21_, Arguments{"env", "ROLLSCOPE_TAGS=0"} + deferred({"720", "1"})).status, 0);
  EXPECT_GT(tagged.size(), 20U);
  EXPECT_EQ(tagged, waits_and_flushes());
}

TEST_F(FrameDetails, PicturesNeedTheSecondRun) {
  const CommandResult result = record(navi21_ + Arguments{"--pictures"}, {"true"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("add --measure-work"));
}

}  // namespace
}  // namespace rollscope::test
