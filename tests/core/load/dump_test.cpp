#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "capture_format/support/text.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;

std::string dumpNamed(const std::string& name) { return readFile(sourcePath("tests/fixtures/dumps") / name); }

std::string outcomeOf(std::string_view dump, const std::string& name = "a.gfx10.3") {
  const auto capture = loadCapture(bytesOf(dump), name);
  if (!capture) {
    return "incomplete: " + capture.error().message;
  }
  const Report report = analyze(*capture);
  return fmt::format("{}{} draws, {} rolls, {} redundant",
                     capture->complete() ? "" : "incomplete: ", report.counts.draws.value_or(0),
                     report.counts.rolls.value_or(0), report.counts.redundant_rolls.value_or(0));
}

std::vector<std::string> linesIn(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.push_back(std::string(takeUntil(text, '\n')) + '\n');
  }
  return lines;
}

constexpr std::string_view kThreeDraws = "3 draws, 2 rolls, 1 redundant";
constexpr std::string_view kBegin = "------------------ Main IB begin - GFX ------------------\n";
constexpr std::string_view kEnd = "------------------- Main IB end - GFX -------------------\n";

std::string mesaPiece() { return dumpNamed("mesa-new-excerpt.gfx10.3.txt"); }
std::string mesaBlock() { return fmt::format("{}{}{}", kBegin, mesaPiece(), kEnd); }

TEST(Dumps, EachToolsGivesTheSameDrawsBehindAnyPrefix) {
  EXPECT_EQ(outcomeOf(dumpNamed("pal-headers.gfx10.3.pm4")), kThreeDraws);
  const std::string with_values =
      fmt::format("{}c0001000 NOP:\n00000000\n     SIZE = 10000000 (0x989680)\n{}{}", kBegin, mesaPiece(), kEnd);
  for (const std::string& dump :
       {with_values, mesaPiece(), dumpNamed("pal-text.gfx10.3.txt"), dumpNamed("umr.gfx10.3.txt")}) {
    for (const char* prefix : {"", "Dec  5 19:07:{:02} deadbeef game[812]: ", "[{:5}.000100] amdgpu: ", "> ", ">>",
                               "2025-12-25T19:07:{:02}.1234567Z ", "20251225 c0ffee00 {} ",
                               "test\tRun a@0x1\t{}: ", "game-1  | ", "\x1B[32m[00:{:02}]\x1B[0m "}) {
      std::string log = "Starting\n";
      int second = 0;
      for (const std::string& line : linesIn(dump)) {
        log += fmt::format(fmt::runtime(prefix), second) + line;
        log += (++second % 5 == 0 ? "frame of 12345678 bytes\n" : "");
      }
      EXPECT_EQ(outcomeOf(log), kThreeDraws) << log;
    }
  }
}

TEST(Dumps, OtherOutputSpoilsNoBanner) {
  for (const char* name : {"whole.gfx9.txt", "glued.gfx9.txt", "foreign-end.gfx9.txt"}) {
    EXPECT_EQ(outcomeOf(dumpNamed(name)), "2 draws, 1 rolls, 0 redundant") << name;
  }
  EXPECT_EQ(outcomeOf("---- Loading begin ----\nat c0001000\n" + mesaBlock() + "---- Loading end ----\n"), kThreeDraws);
  EXPECT_EQ(outcomeOf(std::string("log\0\n", 5) + mesaBlock()), kThreeDraws);
  std::string glued = mesaBlock();
  EXPECT_EQ(outcomeOf(glued.insert(glued.rfind("c0012d00"), "Saving... ")), kThreeDraws);
}

TEST(Dumps, OneWhoseTopIsCutOffIsIncompleteAndKeepsWhatItCan) {
  EXPECT_THAT(outcomeOf(dumpNamed("lost-head.gfx9.txt")), testing::StartsWith("incomplete: 2 draws"));
  for (const std::string& dump : {mesaBlock(), dumpNamed("pal-text.gfx10.3.txt"), dumpNamed("umr.gfx10.3.txt")}) {
    for (std::size_t top = dump.find('\n') + 1; top < dump.size(); top = dump.find('\n', top) + 1) {
      EXPECT_THAT(outcomeOf(dump.substr(top) + dump), testing::ContainsRegex("^incomplete: [3-6] draws"))
          << dump.substr(top);
    }
  }
}

TEST(Dumps, ALostLineIsNoticed) {
  for (const std::string& dump : {mesaBlock(), dumpNamed("pal-text.gfx10.3.txt")}) {
    const std::vector<std::string> lines = linesIn(dump + dump);
    for (std::size_t lost = 0; lost < lines.size(); ++lost) {
      std::string log;
      for (std::size_t index = 0; index < lines.size(); ++index) {
        log += index == lost ? "" : lines[index];
      }
      EXPECT_THAT(outcomeOf(log), testing::StartsWith("incomplete")) << lost << lines[lost];
    }
  }
  const std::string binary = dumpNamed("pal-headers.gfx10.3.pm4");
  for (std::size_t size = 8; size < binary.size(); ++size) {
    EXPECT_THAT(outcomeOf(binary.substr(0, size)), testing::StartsWith("incomplete")) << size;
  }
}

TEST(Dumps, APieceSaysThatItIsOneAndIsIncompleteIfItBreaksAPacket) {
  const std::string piece = mesaPiece();
  EXPECT_THAT(loadContents(piece).notes.at(0).text, HasSubstr("piece of a dump"));
  EXPECT_EQ(outcomeOf(piece.substr(piece.find('\n') + 1)), "incomplete: 3 draws, 2 rolls, 1 redundant");
  EXPECT_THAT(outcomeOf(piece.substr(0, piece.rfind("00000003"))), testing::StartsWith("incomplete: 2 draws"));
  EXPECT_EQ(outcomeOf("c0012d00\n00000003\n00000002\n"), "1 draws, 0 rolls, 0 redundant");
}

TEST(Dumps, ACalledBufferTakesThePlaceOfItsCall) {
  const std::string draw = "0xc0012d00\n0x00000003\n0x00000002\n";
  const std::string call = "0xc0023f00\n0x00002000\n0x00000001\n0x00000006\n";
  const std::string pal =
      "# Universal Queue - DE Command length = 11\n" + call + draw + call +
      "# Universal Queue - ACE Command length = 3\n" + draw +
      "# IB2 - Command Length: 6 - IB2 GPU VA: 0000000100002000\n0xc0016900\n0x00000094\n0x00000001\n" + draw;
  EXPECT_EQ(outcomeOf(pal), "3 draws, 1 rolls, 1 redundant");

  const std::string ring =
      "Decoding IB at 0x0@0x0 from 0x0@0x0 of 4 words (type 4)\n"
      "[0x0@0x00000000 + 0x0000] [        0xc0023f00] Opcode 0x3f [PKT3_INDIRECT_BUFFER] (3 words, type: 3)\n"
      "[0x0@0x00000000 + 0x0004] [        0x00001000] |---> IB_BASE_LO=0x1000\nDone decoding IB\n";
  const std::string mesa =
      fmt::format("{}c0023f00\n00002000\n00000001\n00000006\n---- nested begin ----\n{}---- nested end ----\n{}",
                  kBegin, mesaPiece(), kEnd);
  for (const std::string& dump : {ring + dumpNamed("umr.gfx10.3.txt"), mesa}) {
    EXPECT_EQ(outcomeOf(dump), kThreeDraws);
    EXPECT_THAT(loadContents(dump).notes, testing::IsEmpty());
  }
  EXPECT_THAT(outcomeOf("# IB2 - Command Length: 7 - IB2 GPU VA: 100002000\n" + draw + call),
              testing::StartsWith("incomplete"));
}

TEST(Dumps, AHeaderNamesTheGpu) {
  const auto gpu = [](const std::string& dump, const std::string& name) {
    const Capture capture = loadContents(dump, name);
    return std::string(capture.info.gpu_assumed ? "assumed" : capture.gpu->name);
  };
  const auto ddebug = [](const std::string& device) {
    return "Driver vendor: AMD\nDevice name: " + device + "\n\n" + mesaBlock();
  };
  EXPECT_EQ(gpu(ddebug("AMD Custom GPU 0405 (radeonsi, vangogh, LLVM 15.0.7, DRM 3.57)"), "a.gfx9"), "vangogh");
  EXPECT_EQ(gpu(ddebug("AMD Radeon RX 6700 XT (NAVY_FLOUNDER, DRM 3.42.0)"), "a"), "navi21");
  EXPECT_EQ(gpu(ddebug("AMD Radeon Graphics (RADV GFX1151)"), "a"), "strix1");
  EXPECT_EQ(gpu(ddebug("llvmpipe"), "a"), "assumed");
  EXPECT_EQ(gpu(dumpNamed("pal-headers.gfx10.3.pm4"), "a"), "navi21");
  EXPECT_EQ(gpu(dumpNamed("umr.gfx10.3.txt"), "a"), "navi21");
  EXPECT_EQ(gpu(dumpNamed("umr.gfx10.3.txt"), "vangogh.txt"), "vangogh");
  EXPECT_EQ(loadContents(ddebug("(navi21)"), "a", {.gpu = findGpu("gfx11_5").value()}).gpu->name, "strix1");
}

TEST(Dumps, ADevcoredumpIsNamedAndRefused) {
  EXPECT_THAT(loadError("> **** AMDGPU Device Coredump ****\n> version: 1\n> 0x0 \t 0xc0001000\n> 0x4 \t 0x00000000\n"),
              testing::AllOf(HasSubstr("devcoredump"), HasSubstr("no draws")));
}

}  // namespace
}  // namespace rollscope::test
