// Each rule has a frame that raises it, and twins that do not.
#include <gmock/gmock.h>

#include "tests/core/analysis/frame/frame_packets.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The finding's message, or "none". The rule must have been checked.
std::string advice(std::string_view id, const Capture& capture) {
  const Report report = analyze(capture);
  EXPECT_EQ(report.statusOf(*findRule(id)).coverage, Coverage::kChecked) << id;
  return report.find(id) != nullptr ? report.find(id)->message : "none";
}

std::string advice(std::string_view id, const FramePackets& frame) { return advice(id, loadBatches({batchOf(frame)})); }

FramePackets repeatedly(int times, const auto& step) {
  FramePackets frame;
  frame.colour(1).draw();
  for (int index = 0; index < times; ++index) {
    step(frame);
  }
  return frame;
}

TEST(Advice, SplitPasses) {
  const auto split = [](FramePackets& frame) { frame.colour(1).draw(); };
  EXPECT_THAT(advice("split-passes", repeatedly(9, split)), HasSubstr("9 times in pass 0"));
  EXPECT_EQ(advice("split-passes", repeatedly(2, split)), "none");
  EXPECT_EQ(advice("split-passes", repeatedly(9, [](FramePackets& frame) { frame.drain().colour(1).draw(); })), "none");
  EXPECT_EQ(advice("split-passes", repeatedly(9, [](FramePackets& frame) { frame.colour(1).driversDraw().draw(); })),
            "none");
}

TEST(Advice, BroadBarrier) {
  const auto frame = [](bool draws_first, const auto& barrier) {
    FramePackets packets;
    if (draws_first) {
      packets.colour(1).draw();
    }
    const std::uint32_t start = packets.size();
    const std::uint32_t first = packets.dispatch().size();
    const std::uint32_t end = barrier(packets).size();
    rscap::Batch batch = batchOf(packets.dispatch());
    batch.submits = {{}};
    batch.commands = {.kind = {EventKind::kDispatch, EventKind::kBarrier, EventKind::kDispatch},
                      .pipeline = {1, 0, 1},
                      .first_word = {start, first, end},
                      .end_word = {first, end, packets.size()}};
    return loadBatches({batch}, {.pipelines = {{.hash = 1, .compute = true}}});
  };
  const auto broad = [](FramePackets& packets) { return packets.event(pm4::kCsPartialFlush).drain(); };
  const auto narrow = [](FramePackets& packets) { return packets.event(pm4::kCsPartialFlush); };
  EXPECT_THAT(advice("broad-barrier", frame(false, broad)), HasSubstr("1 barrier flushes"));
  EXPECT_EQ(advice("broad-barrier", frame(false, narrow)), "none");
  EXPECT_EQ(advice("broad-barrier", frame(true, broad)), "none");
}

TEST(Advice, Decompression) {
  const auto frame = [](std::uint32_t size, std::uint32_t render_control) {
    return FramePackets().depth(2, size).set("DB_RENDER_CONTROL", render_control).driversDraw();
  };
  EXPECT_THAT(advice("decompression", frame(1024, 0x60)), HasSubstr("1,048,576 pixels"));
  EXPECT_EQ(advice("decompression", frame(1024, 0)), "none");
  EXPECT_EQ(advice("decompression", frame(256, 0x60)), "none");
}

TEST(Advice, SlowClear) {
  const auto frame = [](std::uint32_t info, std::uint32_t side, std::uint32_t inputs) {
    FramePackets packets;
    packets.colour(1, 1024, info).set("PA_SC_VPORT_SCISSOR_0_BR", side * 0x10001).set("SPI_PS_IN_CONTROL", inputs);
    return packets.fragmentShader(1, 8).driversDraw();
  };
  constexpr std::uint32_t kCompressed = FramePackets::kRgba8 | FramePackets::kDccOn;
  EXPECT_THAT(advice("slow-clear", frame(kCompressed, 1024, 0)), HasSubstr("1 draw in pass 0"));
  EXPECT_EQ(advice("slow-clear", frame(kCompressed, 1000, 0)), "none");
  EXPECT_EQ(advice("slow-clear", frame(kCompressed, 1024, 1)), "none");
  EXPECT_EQ(advice("slow-clear", frame(FramePackets::kRgba8, 1024, 0)), "none");
}

TEST(Advice, LostCompression) {
  const FramePackets lost = FramePackets().colour(1, 1024, FramePackets::kRgba8).draw();
  EXPECT_THAT(advice("lost-compression", lost), HasSubstr("1 tiled colour target in pass 0"));
  EXPECT_EQ(advice("lost-compression", lost.load()), "none") << "on a real Radeon, that may be the window";
  EXPECT_EQ(advice("lost-compression", FramePackets().colour(1).draw()), "none");
  EXPECT_EQ(advice("lost-compression", FramePackets().colour(1, 512, FramePackets::kRgba8).draw()), "none");
  EXPECT_EQ(advice("lost-compression",
                   FramePackets().colour(1, 1024, FramePackets::kRgba8).set("CB_COLOR0_ATTRIB3", 0).draw()),
            "none");
}

TEST(Advice, LateDepthTest) {
  const auto late = [](std::uint32_t shader_control, std::uint32_t depth_control = 0x16) {
    return advice(
        "late-depth-test",
        FramePackets().depth(2).set("DB_DEPTH_CONTROL", depth_control).set("DB_SHADER_CONTROL", shader_control).draw());
  };
  EXPECT_THAT(late(0x600), HasSubstr("writes to a buffer"));
  EXPECT_THAT(late(0x11), HasSubstr("writes depth"));
  EXPECT_EQ(late(0x1610), "none");      // early_fragment_tests
  EXPECT_EQ(late(0x2011), "none");      // a bound on the depth written
  EXPECT_EQ(late(0x50), "none");        // discard
  EXPECT_EQ(late(0x11, 0x76), "none");  // the test always passes
}

TEST(Advice, ADriverThatTestsLateInEveryDrawIsNotTheProgramsFault) {
  const auto after = [](std::uint32_t shader_control) {
    FramePackets frame;
    frame.depth(2).set("DB_DEPTH_CONTROL", 0x16).set("DB_SHADER_CONTROL", shader_control).draw();
    return advice("late-depth-test", frame.set("DB_SHADER_CONTROL", 0).draw());
  };
  EXPECT_THAT(after(0x10), HasSubstr("in 1 draw"));
  EXPECT_EQ(after(0), "none");
}

TEST(Advice, TinyDraws) {
  EXPECT_THAT(advice("tiny-draws", repeatedly(3000, [](FramePackets& frame) { frame.draw(6); })),
              HasSubstr("3,000 draws"));
  EXPECT_EQ(advice("tiny-draws", repeatedly(1000, [](FramePackets& frame) { frame.draw(6); })), "none");
  EXPECT_EQ(advice("tiny-draws", repeatedly(3000, [](FramePackets& frame) { frame.draw(600); })), "none");
}

TEST(Advice, SpillsAndOccupancy) {
  EXPECT_THAT(advice("shader-spills", FramePackets().fragmentShader(1, 32, true).draw()),
              HasSubstr("fragment shader at 0x100"));
  EXPECT_EQ(advice("shader-spills", FramePackets().fragmentShader(1, 32).draw()), "none");
  EXPECT_THAT(advice("low-occupancy", FramePackets().fragmentShader(1, 128).draw()),
              HasSubstr("4 of 16 waves on a SIMD, for its 128 VGPRs; 96 would"));
  EXPECT_EQ(advice("low-occupancy", FramePackets().fragmentShader(1, 96).draw()), "none");
  EXPECT_THAT(advice("low-occupancy", FramePackets().computeShader(1, 64, 32768).dispatch()),
              HasSubstr("32,768 bytes of LDS"));
}

TEST(Advice, WastedLanes) {
  EXPECT_THAT(advice("wasted-lanes", FramePackets().computeShader(1, 16).dispatch()), HasSubstr("75% of its lanes"));
  EXPECT_EQ(advice("wasted-lanes", FramePackets().computeShader(1, 64).dispatch()), "none");
  EXPECT_EQ(advice("wasted-lanes", FramePackets().computeShader(1, 1).dispatch(1)), "none");
}

TEST(Advice, AListingWithoutTargetsIsNotChecked) {
  EXPECT_EQ(reportOn("DRAW_INDEX_2").statusOf(*findRule("split-passes")).coverage, Coverage::kUnchecked);
}

TEST(Advice, OfTheCorpusOnlyADepthFeedbackLoopAndOneLargeShaderGetAny) {
  REQUIRE_CORPUS();
  for (const auto& path : corpusFiles("pm4", ".expected.json")) {
    const std::string stem = path.parent_path() / path.stem().stem();
    const char* const ending = std::filesystem::exists(stem + ".pm4") ? ".pm4" : ".pm4.zst";
    const Capture capture = loadCapture(stem + ending).value();
    std::vector<std::string_view> ids;
    for (const Finding& finding : analyze(capture).findings) {
      if (finding.rule->id != "redundant-rolls" && finding.basis == Basis::kExact) {
        ids.push_back(finding.rule->id);
      }
    }
    if (stem.ends_with("supertuxkart-zink.gfx11")) {
      EXPECT_THAT(ids, ElementsAre("decompression", "late-depth-test"));
    } else if (stem.ends_with("glmark2-terrain-zink.gfx9")) {
      EXPECT_THAT(ids, ElementsAre("low-occupancy"));
    } else {
      EXPECT_THAT(ids, IsEmpty()) << stem;
    }
  }
}

}  // namespace
}  // namespace rollscope::test
