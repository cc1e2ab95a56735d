#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <chrono>
#include <thread>

#include "capture_format/pm4/packet.h"
#include "core/load/unpack.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

std::string compressed(std::string_view contents) {
  std::string out(ZSTD_compressBound(contents.size()), '\0');
  out.resize(ZSTD_compress(out.data(), out.size(), contents.data(), contents.size(), 1));
  return out;
}

std::string rawStream(int draws) {
  return std::string(asText(asBytes(packetsOf(repeated("SET_CONTEXT_REG DB_EQAA=1; DRAW_INDEX_2 count=3\n", draws)))));
}

constexpr std::string_view kDump =
    "program output\n"
    "------------------ GFX begin (dw = 0) ------------------\n"
    "c0012d00 \x1B[1;32mDRAW_INDEX_AUTO\x1B[0m:\n00000003\n         COUNT = 3\n00000002 \n"
    "c0016900 SET_CONTEXT_REG:\n00000001\n00000002\n"
    "c0012d00 DRAW_INDEX_AUTO:\n00000003\n00000002\n"
    "------------------- GFX end (dw = 9) -------------------\n";

TEST(BadInput, NamesTheFileThePlaceAndTheCause) {
  EXPECT_EQ(loadError("", "a.pm4"), "a.pm4: byte 0: the file is empty");
  EXPECT_THAT(loadError(std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR", 16), "a.png"),
              HasSubstr("a.png: byte 0: not a capture"));
  EXPECT_THAT(loadError(std::string(64, '\0')), HasSubstr("not a capture"));
  EXPECT_THAT(loadError("\nDear reader,\n"), HasSubstr("line 2: unknown word 'Dear'"));
  EXPECT_THAT(loadError("# nothing\n"), HasSubstr("holds no packets"));
  EXPECT_THAT(loadError("VkCommandBuffer(0x5629):\nCmdDraw: DB_EQAA(0x1)\n"), HasSubstr("context-roll log"));
  EXPECT_THAT(loadError(rawStream(1).substr(0, 8)),
              HasSubstr("byte 0: a CONTEXT_REG_RMW packet declares 16 bytes but 8 remain"));
  const TempFolder folder;
  EXPECT_THAT(loadCapture(folder.path()).error().message, HasSubstr("folder"));
  EXPECT_THAT(loadCapture(folder / "missing").error().message, HasSubstr("missing: cannot open: No such file"));
  EXPECT_THAT(loadCapture(std::filesystem::path("/dev/zero")).error().message, HasSubstr("device"));
}

TEST(BadInput, AStreamCutInsideAPacketKeepsItsDraws) {
  const std::string stream = rawStream(3);
  const std::size_t each = stream.size() / 3;
  for (std::size_t cut = 2 * each + 1; cut < 2 * each + 16; ++cut) {
    const Capture capture = loadContents(stream.substr(0, cut));
    EXPECT_EQ(capture.eventCount(), 2U);
    EXPECT_THAT(analyze(capture).find("damaged-capture")->message, HasSubstr("byte " + std::to_string(2 * each)));
  }
}

TEST(BadInput, ABadHeaderEndsTheStream) {
  const Capture capture = loadContents(rawStream(2) + std::string(4, '\1') + rawStream(2));
  EXPECT_EQ(capture.eventCount(), 2U);
  EXPECT_THAT(capture.notes.at(0).text, HasSubstr("0x01010101 is not a packet header"));
}

TEST(Zstd, AnyInputMayBeCompressed) {
  for (const std::string& contents : {rawStream(2), std::string(kDump), repeated("DRAW_INDEX_2\n", 2)}) {
    const Capture capture = loadContents(compressed(contents));
    EXPECT_EQ(capture.eventCount(), 2U);
    EXPECT_TRUE(capture.complete());
  }
  EXPECT_EQ(loadContents(compressed(rawStream(2)) + compressed(rawStream(3))).eventCount(), 5U);
}

TEST(Zstd, CutDataIsIncomplete) {
  const std::string second = compressed(rawStream(3));
  const Capture capture = loadContents(compressed(rawStream(2)) + second.substr(0, second.size() - 2));
  EXPECT_EQ(capture.eventCount(), 2U);
  EXPECT_THAT(capture.notes.at(0).text, HasSubstr("zstd data is cut short"));
  EXPECT_THAT(loadError(second.substr(0, 9)), HasSubstr("zstd data is cut short"));
}

TEST(Zstd, RefusesWhatUnpacksPastTheLimit) {
  const std::string frame = compressed(std::string(3 << 20, 'x'));
  const auto go_on = [] { return true; };
  EXPECT_TRUE(unpack({"a", bytesOf(frame)}, go_on, {4 << 20}));
  EXPECT_THAT(unpack({"a", bytesOf(frame)}, go_on, {2 << 20}).error().message, HasSubstr("limit of 2 MiB"));
  EXPECT_THAT(unpack({"a", bytesOf(frame + frame)}, go_on, {4 << 20}).error().message, HasSubstr("limit of 4 MiB"));
}

TEST(Zstd, MeasuresWhatSwellsBeforeKeepingIt) {
  const std::string frames = repeated(compressed(std::string(1 << 20, 'x')), 40);
  EXPECT_EQ(unpack({"a", bytesOf(frames)}, [] { return true; }, {40 << 20}).value().at(0).bytes.size(), 40U << 20);
  EXPECT_THAT(unpack({"a", bytesOf(frames)}, [] { return true; }, {39 << 20}).error().message,
              HasSubstr("limit of 39 MiB"));
}

TEST(Zstd, IsUndoneOnlySoOften) {
  const std::string four_times = compressed(compressed(compressed(compressed(rawStream(2)))));
  EXPECT_EQ(loadContents(four_times).eventCount(), 2U);
  EXPECT_THAT(loadError(compressed(four_times)), HasSubstr("limit of 4 layers"));
}

TEST(BadInput, AnEnormousLineEndsAListingButNotADump) {
  const std::string line = std::string((1 << 20) + 1, ' ') + "\r\n";
  EXPECT_EQ(loadContents("DRAW_INDEX_2\n" + line).notes.at(0).text, "line 2: it is longer than the limit of 1 MiB");
  EXPECT_TRUE(loadContents("DRAW_INDEX_2\n" + line.substr(1)).complete());
  EXPECT_EQ(reportOn(line + std::string(kDump)).counts.rolls, 1U);
}

TEST(MesaDump, ReportsDamageByLine) {
  EXPECT_EQ(reportOn(kDump).counts.rolls, 1U);
  const auto first_note = [](const std::string& dump) { return loadContents(dump).notes.at(0).text; };
  std::string dump(kDump);
  EXPECT_THAT(first_note(dump.substr(0, dump.rfind("00000002"))), HasSubstr("line 11: the dump is cut short"));
  EXPECT_THAT(first_note(dump.substr(0, dump.find("c0016900")) + dump),
              HasSubstr("line 8: a block begins inside another"));
  EXPECT_THAT(first_note(dump.replace(dump.find("= 9"), 3, "= 12")),
              HasSubstr("line 13: the block declares 12 words but holds 9"));
}

TEST(Loading, TakesTheGpuFromTheNameOrSaysThatItAssumes) {
  const auto gpu = [](const std::string& name) { return std::string(loadContents("NOP", name).gpu->name); };
  EXPECT_EQ(gpu("a.gfx10.3.pm4.zst"), "navi21");
  EXPECT_EQ(gpu("phoenix-city.gfx10.3.pm4"), "navi21");
  EXPECT_EQ(gpu("phoenix.pm4"), "phoenix");
  EXPECT_EQ(gpu("a_gfx10_3_b.pm4"), "navi21");
  EXPECT_EQ(gpu("a_gfx10_30.pm4"), "navi10");
  EXPECT_EQ(gpu("raven.gfx11_5.pm4"), "strix1");
  EXPECT_EQ(gpu("a.gfx1030.pm4"), "navi21");
  EXPECT_EQ(gpu("a.GFX10.pm4"), "navi10");
  EXPECT_EQ(gpu("gfx9/a.mesa25.gfx11.5.txt"), "strix1");
  EXPECT_EQ(gpu("deck-vangogh.gfx10.3.pm4"), "vangogh");
  EXPECT_EQ(loadContents("NOP", "a.gfx9.pm4", {.gpu = findGpu("navi31").value()}).gpu->name, "navi31");
  EXPECT_THAT(loadContents("NOP", "gfx11/a.pm4").notes.at(0).text, HasSubstr("vega10 is assumed"));
}

TEST(Loading, CanBeCancelled) {
  for (const std::string& contents : {rawStream(2), std::string(kDump), std::string("NOP"), compressed("NOP")}) {
    const auto capture = loadCapture(bytesOf(contents), "a", {.on_progress = [](double) { return false; }});
    EXPECT_THAT(capture.error().message, HasSubstr("cancelled"));
  }
}

// Large enough to be mapped.
std::string longStream() {
  std::vector<std::uint32_t> padding;
  pm4::appendPacket(padding, pm4::Opcode::kNop, std::vector<std::uint32_t>(16'000));
  return repeated(rawStream(1) + std::string(asText(asBytes(padding))), 600);
}

TEST(Loading, ACaptureOutlivesItsFile) {
  const TempFolder folder;
  const auto path = folder.write("a.gfx9.pm4", longStream());
  const Capture capture = loadCapture(path).value();
  std::filesystem::resize_file(path, 0);
  const Words packets = capture.blocks.back()->rolls->packets;
  EXPECT_EQ(pm4::forEachPacket(packets, [](const pm4::Packet&) {}), packets.size());
}

TEST(Loading, AFileThatIsShortenedMeanwhileIsAnError) {
  const TempFolder folder;
  const auto path = folder.write("a.gfx9.pm4", longStream());
  const auto shorten = [&](const Capture&, const Block&) { std::filesystem::resize_file(path, 4096); };
  EXPECT_THAT(loadCapture(path, {.on_block = shorten}).error().message, HasSubstr("shortened the file"));
}

TEST(Loading, APipeWaitsForItsWriter) {
  const TempFolder folder;
  const std::filesystem::path path = folder / "a.gfx9";
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  // Opening it without blocking fails until the reader has.
  const std::jthread writer([&] {
    int descriptor = -1;
    while (descriptor < 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      descriptor = open(path.c_str(), O_WRONLY | O_NONBLOCK);
    }
    EXPECT_EQ(write(descriptor, "DRAW_INDEX_2", 12), 12);
    close(descriptor);
  });
  EXPECT_EQ(loadCapture(path).value().eventCount(), 1U);
}

TEST(Loading, ALongStreamIsOneFrameInSeveralBlocks) {
  const Capture capture = loadContents(repeated(rawStream(1000), 50));
  const Report report = analyze(capture);
  EXPECT_GT(capture.blocks.size(), 2U);
  EXPECT_EQ(report.counts.frames, 1U);
  EXPECT_EQ(report.counts.redundant_rolls, 49'999U);
  EXPECT_EQ(capture.locate(49'999).block, capture.blocks.back().get());
  EXPECT_EQ(capture.locate(50'000).block, nullptr);
}

}  // namespace
}  // namespace rollscope::test
