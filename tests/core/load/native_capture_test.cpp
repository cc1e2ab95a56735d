#include <gmock/gmock.h>

#include "capture_format/pm4/context_state.h"
#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/table_builder.h"
#include "core/hardware/card.h"
#include "core/output/json_report.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

// Each frame rewrites what the one before left, so that its first roll is redundant.
std::string framesFile(std::uint32_t frames) {
  return nativeFile([&](rscap::RecordSink& sink) {
    sink.add(rscap::Info{.gpu = "vega10"});
    pm4::ContextState state;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      const SharedWords packets =
          packetsOf(repeated("SET_CONTEXT_REG DB_EQAA=1; DRAW_INDEX_2\n", static_cast<int>(frame) + 1));
      sink.add(rscap::Batch{.frame = frame, .packets = packets, .checkpoint = SharedWords(state.checkpoint())});
      state.replay(packets);
    }
  });
}

std::string sameSourceJson(Capture capture) {
  capture.file = capture.format = "";
  return reportJson(capture, analyze(capture));
}

TEST(NativeCapture, AStreamAndItsCaptureGiveTheSameReport) {
  const TempFolder folder;
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const std::string listing = randomListing(random);
    const auto path =
        folder.write("a.gfx11.pm4", seed % 2 == 0 ? std::string_view(listing) : asText(asBytes(packetsOf(listing))));
    const std::string file = asRscap(path);
    EXPECT_EQ(sameSourceJson(loadContents(file)), sameSourceJson(loadCapture(path).value())) << seed;
  }
}

TEST(NativeCapture, ACardIsModelledWithItsOwnFiguresUnlessAnotherGpuIsAskedFor) {
  const std::string file = nativeFile([](rscap::RecordSink& sink) {
    sink.add(rscap::Info{.gpu = "navi21"});
    sink.add(rscap::makeExtension(card::Card{"navi21", 0x743F, 0xC1, 1, 4, 16, 0}));  // an RX 6500 XT, with no clock
    sink.add(rscap::Info{.gpu = "navi21", .driver = "radv"});
    sink.add(rscap::Batch{.packets = packetsOf("DRAW_INDEX_2")});
  });
  EXPECT_EQ(describeFigures(*loadContents(file).gpu),
            "1 shader engine, 4 render backends and 16 compute units at 2,475 MHz");
  EXPECT_EQ(loadContents(file, "a.rscap", {.gpu = findGpu("navi21").value()}).gpu->compute_units, 60U);
}

TEST(NativeCapture, TheVersion1FixtureOpensWhole) {
  const Capture capture = loadCapture(sourcePath("tests/fixtures/version-1.rscap")).value();
  const Report report = analyze(capture);
  EXPECT_TRUE(capture.complete());
  EXPECT_THAT(capture.notes, testing::SizeIs(1));  // the share of draws matched; nothing was skipped
  EXPECT_EQ(capture.gpu->name, "navi21");
  EXPECT_EQ(report.counts.frames, 1U);
  EXPECT_EQ(report.counts.rolls, 9U);
  EXPECT_EQ(report.counts.draws, 1000U);
  EXPECT_EQ(report.starvation->counted_draws, 1000U);
  EXPECT_EQ(report.labels.at(0).draws, 1000U);
  EXPECT_EQ(report.pipelines.size(), 10U);
}

TEST(NativeCapture, OneFrameReadsAsItDoesInTheWhole) {
  const std::string file = framesFile(5);
  const Report whole = reportOn(file);
  // Without its last bytes the file has no index.
  for (const std::string& contents : {file, file.substr(0, file.size() - 5)}) {
    for (std::uint32_t frame = 0; frame < 5; ++frame) {
      const Report alone = analyze(loadContents(contents, "a", {.frame = frame}));
      ASSERT_EQ(alone.frames.size(), 1U);
      EXPECT_EQ(alone.frames[0].frame, frame);
      EXPECT_EQ(alone.frames[0].redundant_rolls, frame == 0 ? 0 : frame + 1);
      EXPECT_EQ(alone.frames[0].light, whole.frames[frame].light);
    }
  }
  EXPECT_THAT(loadCapture(bytesOf(file), "a", {.frame = 5}).error().message, HasSubstr("no frame 5"));
}

TEST(NativeCapture, OneFrameIsReadWithoutTouchingTheOthers) {
  std::string file = framesFile(3);
  const std::size_t first_batch = file.find("RSCK", file.find("RSCK") + 1);
  file.replace(first_batch, 40, 40, 'x');
  EXPECT_FALSE(loadContents(file).complete());
  EXPECT_EQ(loadContents(file).eventCount(), 5U);
  EXPECT_TRUE(loadContents(file, "a", {.frame = 2}).complete());
}

TEST(NativeCapture, EveryCutAndEveryFlippedByteIsReported) {
  const std::string file = framesFile(3);
  for (std::size_t at = 0; at < file.size(); ++at) {
    std::string flipped = file;
    flipped[at] ^= 0x10;
    for (const std::string& contents : {flipped, file.substr(0, at)}) {
      const auto capture = loadCapture(bytesOf(contents), "a");
      EXPECT_TRUE(!capture || !capture->complete()) << at;
    }
  }
}

TEST(NativeCapture, SkipsWhatANewerVersionAdded) {
  rscap::ChunkHeader header{.kind = static_cast<rscap::ChunkKind>(99),
                            .stored_bytes = 2,
                            .unpacked_bytes = 2,
                            .payload_checksum = rscap::payloadChecksum(asBytes("hi"))};
  header.header_checksum = rscap::headerChecksum(header);
  std::string file = framesFile(2);
  file.insert(rscap::kFileHeaderBytes, std::string(reinterpret_cast<const char*>(&header), sizeof(header)) + "hi");
  const Capture capture = loadContents(file);
  EXPECT_TRUE(capture.complete());
  EXPECT_THAT(capture.notes.at(0).text, HasSubstr("chunks: 1"));
  file[rscap::kSignature.size()] = 2;
  EXPECT_THAT(loadError(file), HasSubstr("format version 2"));
}

TEST(NativeCapture, CommandsNameTheirPacketsAndShareTheirCounts) {
  const SharedWords one_draw = packetsOf("DRAW_INDEX_2 count=3");
  const auto words = static_cast<std::uint32_t>(one_draw.size());
  const Capture capture = loadContents(nativeFile([&](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    rscap::Batch batch{.packets = packetsOf(repeated("DRAW_INDEX_2 count=3\n", 3))};
    batch.commands = {.kind = {EventKind::kDraw},
                      .flags = {rscap::kCounted},
                      .name = {tables.string("vkCmdDrawMultiEXT")},
                      .label = {tables.label(tables.label(0, tables.string("Frame")), tables.string("Sky\xFF"))},
                      .first_word = {words},
                      .end_word = {3 * words},
                      .primitives = {2},
                      .fragments = {100}};
    sink.add(rscap::Info{.gpu = "vega10"});
    sink.add(tables.takeNew());
    sink.add(batch);
  }));
  const rscap::Commands& events = capture.blocks.at(0)->events;
  EXPECT_EQ(capture.names.text(events.name[0]), "DRAW_INDEX_2");
  EXPECT_EQ(capture.names.text(events.name[2]), "vkCmdDrawMultiEXT");
  EXPECT_EQ(capture.names.labelPath(events.label[1]), "Frame / Sky\uFFFD");
  EXPECT_EQ(events.fragments, (std::vector<std::uint64_t>{0, 50, 50}));
}

TEST(NativeCapture, WithoutPacketsRollsAreUnknown) {
  const Report report = reportOn(nativeFile([](rscap::RecordSink& sink) {
    sink.add(rscap::Batch{
        .commands = {.kind = {EventKind::kDraw, EventKind::kDraw}, .start_ns = {500, -1}, .duration_ns = {20, 7}}});
  }));
  EXPECT_EQ(report.counts.draws, 2U);
  EXPECT_FALSE(report.counts.rolls || report.starvation || report.drop_redundant);
  EXPECT_EQ(report.frames.at(0).measured_ns, 20);
}

TEST(NativeCapture, PipelinesThatShareANameOrAHashAreNumbered) {
  const Capture capture = loadContents(nativeFile([](rscap::RecordSink& sink) {
    rscap::TableBuilder tables;
    for (std::uint32_t frame = 0; frame < 2; ++frame) {
      tables.pipeline({.hash = 0xAB});
      tables.pipeline({.name = tables.string("Blur"), .hash = frame});
      tables.pipeline({});
      sink.add(tables.takeNew());
      sink.add(rscap::Batch{.frame = frame});
    }
  }));
  std::vector<std::string> names;
  for (PipelineId id = 1; id <= capture.names.pipelineCount(); ++id) {
    names.push_back(capture.names.pipelineName(id));
  }
  EXPECT_THAT(names, testing::ElementsAre("pipeline 00000000000000ab", "Blur", "pipeline 3",
                                          "pipeline 00000000000000ab #2", "Blur #2", "pipeline 6"));
}

TEST(NativeCapture, LongTextIsShortenedAndAHugeColumnNamesItsLimit) {
  const std::string text(70'000, 'x');
  const Capture capture = loadContents(nativeFile([&](rscap::RecordSink& sink) {
    sink.add(rscap::Tables{.strings = {text}});
    sink.add(rscap::Note{false, text});
    sink.add(rscap::Batch{});
    sink.add(rscap::Batch{.commands = {.kind = std::vector<EventKind>((1 << 24) + 1)}});
  }));
  EXPECT_EQ(capture.names.text(1), text.substr(0, 65'536) + "…");
  EXPECT_EQ(capture.notes.at(0).text, capture.names.text(1));
  EXPECT_THAT(capture.notes.at(1).text, HasSubstr("over the limit of 16 million values"));
}

}  // namespace
}  // namespace rollscope::test
