#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sched.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/base/cores.h"
#include "core/output/json_report.h"
#include "tests/support/archives.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/trace/profile_builder.h"
#include "tests/support/trace/stream_builder.h"

namespace rollscope::test {
namespace {

// Batches of a few draws, filled up to 64 KiB with a NOP that does not compress.
std::string paddedPackets(std::size_t batches) {
  constexpr std::uint32_t kNopWords = 16'000;
  std::mt19937 random(5);
  std::string bytes;
  for (std::size_t batch = 0; batch < batches; ++batch) {
    const SharedWords draws = packetsOf(repeated("SET_CONTEXT_REG; DRAW_INDEX_2\n", static_cast<int>(1 + batch % 9)));
    std::vector<std::uint32_t> words(draws.begin(), draws.end());
    words.push_back(0xC0001000 | (kNopWords - 1) << 16);
    for (std::uint32_t word = 0; word < kNopWords; ++word) {
      words.push_back(random());
    }
    bytes += asText(asBytes(Words(words)));
  }
  return bytes;
}

// Four engines, of which the first is long enough for a second thread.
std::string fourEngines() {
  std::mt19937 random(6);
  ProfileSpec spec;
  for (int engine = 0; engine < 4; ++engine) {
    StreamBuilder stream(sqtt::Generation::kGfx11);
    for (std::uint64_t wave = 0; wave < 400; ++wave) {
      const WaveSlot where{.unit = random() % 2, .slot = wave % 16};
      if (wave % 20 == 0) {
        stream.at(wave * 10).dispatch();
      }
      stream.at(wave * 10 + 1).waveStart(where).instruction(where.slot, random() % 5);
      stream.at(wave * 10 + 20 + random() % 100).waveEnd(where);
    }
    spec.streams.push_back(stream.build());
  }
  spec.streams[0].append(4 << 20, '\0');
  return buildProfile(spec, Container::kLegacy);
}

std::string resultsOf(const std::string& contents, const char* table) {
  const Capture capture = loadContents(contents);
  return reportJson(capture, analyze(capture)) + exported(capture, "csv") + exported(capture, "csv", table);
}

std::string resultsOnOneCore(const std::string& contents, const char* table) {
  const auto confined = [&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(platform::usableCores(), 1U);
    return resultsOf(contents, table);
  };
  return std::async(std::launch::async, confined).get();
}

TEST(LongInputs, GiveTheSameBytesOnOneCoreAndOnMany) {
  if (platform::usableCores() == 1) {
    GTEST_SKIP() << "there is only one core";
  }
  const TempFolder folder;
  const std::string packets = paddedPackets(80);
  const std::string native = asRscap(folder.write("long.gfx9.pm4", packets));
  const std::string trace = fourEngines();
  for (const auto& [contents, table] : {std::pair(&packets, "rolls"), {&native, "rolls"}, {&trace, "waves"}}) {
    const std::string on_many = resultsOf(*contents, table);
    EXPECT_GT(on_many.size(), 10'000U) << table;
    EXPECT_TRUE(resultsOnOneCore(*contents, table) == on_many) << table;
  }
}

// How much of the mapping that starts with these bytes is in this process's memory; -1 if there is none.
std::int64_t residentKib(Bytes bytes) {
  const std::string start = fmt::format("{:08x}-", reinterpret_cast<std::uintptr_t>(bytes.data()));
  std::ifstream maps("/proc/self/smaps");
  bool found = false;
  for (std::string line; std::getline(maps, line);) {
    found = found || line.starts_with(start);
    if (found && line.starts_with("Rss:")) {
      return std::stoll(line.substr(4));
    }
  }
  return -1;
}

TEST(LongInputs, LeaveMemoryAsTheyAreRead) {
  const TempFolder folder;
  const std::string stream = StreamBuilder(sqtt::Generation::kGfx12).waveStart({}).at(9).waveEnd({}).build();
  const std::string packets = repeated(paddedPackets(16), 16);
  for (const auto& path :
       {folder.write("long.gfx9.pm4", packets), folder.write("long.gfx9.pm4.gz", packed("gz", {{"a", packets}})),
        folder.write("long.tar.gz", packed("tar.gz", {{"a.gfx9.pm4", packets}})),
        folder.write("long.att", stream + std::string(16 << 20, '\0'))}) {
    const CaptureFiles files = openCapture(Paths(&path, 1)).value();
    ASSERT_TRUE(analyzeParts(partsOf(files), {}, {}));
    EXPECT_THAT(residentKib(files.inputs.at(0).bytes), testing::AllOf(testing::Ge(0), testing::Lt(6 << 10))) << path;
  }
}

}  // namespace
}  // namespace rollscope::test
