#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>
#include <string>
#include <vector>

#include "core/load/unpack.h"
#include "core/model/thread_trace.h"
#include "tests/support/archives.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/trace/synthetic_frame.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string draws(int count) { return repeated("SET_CONTEXT_REG; DRAW_INDEX_2\n", count); }

TEST(Archives, APackedFileGivesTheCleanFilesCounts) {
  const std::string stream(asText(asBytes(packetsOf(draws(3)))));
  for (const std::string kind : {"gz", "xz", "bz2", "zip", "7z", "tar", "tar.gz", "tar.xz"}) {
    for (const std::string& contents : {draws(3), stream, packed("gz", {{"a", stream}})}) {
      const Capture capture = loadContents(packed(kind, {{"./logs/a", contents}}), "a.gfx11." + kind);
      EXPECT_EQ(std::tuple(capture.eventCount(), capture.gpu->name, capture.notes.size(), capture.file),
                std::tuple(3, "navi31", 0, "a.gfx11." + kind));
    }
  }
}

TEST(Archives, LitterIsIgnoredAndOtherFilesAreNamed) {
  const Capture capture = loadContents(packed("zip", {{"bug/", ""},
                                                      {"bug/.DS_Store", "x"},
                                                      {"bug/README.txt", "It is slow."},
                                                      {"bug/a.gfx12.txt", draws(2)},
                                                      {"bug/._a.pm4", "x"},
                                                      {"__MACOSX/bug/a.pm4", "x"}}),
                                       "bug.gfx9.zip");
  EXPECT_EQ(std::tuple(capture.eventCount(), capture.gpu->name, capture.complete()), std::tuple(2, "gfx1201", true));
  EXPECT_THAT(capture.notes.at(0).text, testing::EndsWith("left out: bug/README.txt"));
  EXPECT_THAT(loadError(packed("zip", {{"a", "Hello"}, {"b", ""}})), HasSubstr("holds no capture, only a, b"));
  EXPECT_THAT(loadError(packed("zip", {})), HasSubstr("holds no files"));
  EXPECT_THAT(loadError(packed("gz", {{"a", ""}})), HasSubstr("the file is empty"));
}

TEST(Archives, SeveralCapturesAreSeveralFilesAndEachHasAPath) {
  const TempFolder folder;
  const std::vector<std::string> engines = simulateFrame({.draws = 4}).profile.streams;
  const auto path = folder.write("all.tar.gz", packed("tar.gz", {{"x/run10.txt", draws(10)},
                                                                 {"k_se0.att", engines[0]},
                                                                 {"x/run2.txt", draws(2)},
                                                                 {"k_se1.att", engines[1]},
                                                                 {"y/ruined.rscap", "\1\2"}}));
  std::vector<std::string> found;
  const std::vector<CaptureFiles> captures = openCaptures(Paths(&path, 1)).value();
  for (const CaptureFiles& files : captures) {
    const auto capture = loadCapture(std::filesystem::path(files.name));
    found.push_back(fmt::format("{} {} {}", files.name.substr(path.string().size()), files.inputs.size(),
                                capture ? capture->eventCount() : 0));
  }
  EXPECT_THAT(found, ElementsAre("/k_se0.att 2 4", "/x/run2.txt 1 2", "/x/run10.txt 1 10", "/y/ruined.rscap 1 0"));
  EXPECT_EQ(loadCapture(path / "k_se1.att").value().trace->engines.size(), 2U);
  EXPECT_THAT(loadCapture(path).error().message, HasSubstr("holds 4 captures; name one, such as " + path.string()));
  EXPECT_THAT(loadCapture(path / "x").error().message, HasSubstr("holds 2 captures"));
  EXPECT_THAT(loadCapture(path / "z").error().message, HasSubstr("all.tar.gz holds no such file"));
  EXPECT_THAT(filesBehind({path / "x/run2.txt"}), ElementsAre(path));
}

TEST(Archives, ACutOrChangedOneNeverPassesForWhole) {
  std::mt19937 random(1);
  const std::string listing = randomListing(random);
  const EventIndex events = loadContents(listing).eventCount();
  for (const std::string kind : {"gz", "xz", "zip", "tar.gz"}) {
    const std::string whole = packed(kind, {{"a", listing}});
    for (std::size_t at = 1; at < whole.size(); at += 13) {
      std::string changed = whole;
      changed[at] ^= 4;
      for (const std::string& contents : {whole.substr(0, at), changed}) {
        const auto capture = loadCapture(bytesOf(contents), "a.gfx9");
        if (capture && capture->complete()) {
          EXPECT_EQ(capture->eventCount(), events) << kind << at;
          EXPECT_EQ(asText(asBytes(capture->blocks.at(0)->rolls->packets)), asText(asBytes(packetsOf(listing))));
        }
      }
    }
    EXPECT_THAT(loadError(whole.substr(0, whole.size() / 2)), HasSubstr("cut short")) << kind;
  }
}

TEST(Archives, WhatSwellsPastALimitIsRefused) {
  const auto error = [](const std::string& contents, UnpackLimits limits) {
    const auto inputs = unpack(
        {"a", bytesOf(contents)}, [] { return true; }, limits);
    return inputs ? "" : inputs.error().message;
  };
  const std::string large(4 << 20, 'x');
  for (const char* kind : {"gz", "zip"}) {
    const std::string file = packed(kind, {{"a", large}});
    EXPECT_EQ(error(file, {}), "");
    EXPECT_THAT(error(file, {.total_bytes = 3 << 20}), HasSubstr("limit of 3 MiB;"));
    EXPECT_THAT(error(file, {.free_bytes = 1 << 20}), HasSubstr("limit of 1 MiB plus 200 times"));
  }
  const std::string part = packed("gz", {{"a", large}});
  EXPECT_THAT(error(packed("zip", {{"a", part}, {"b", part}}), {.total_bytes = 7 << 20}), HasSubstr("limit of 7 MiB"));
}

}  // namespace
}  // namespace rollscope::test
