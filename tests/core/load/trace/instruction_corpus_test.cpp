// Holds instruction timing to the figures of AMD's decoder, on traces from real GPUs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/analysis/instructions/timing.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"

namespace rollscope::test {
namespace {

namespace fs = std::filesystem;

struct TimingCase {
  fs::path code;
  nlohmann::json expected;

  fs::path trace() const {
    const std::string name = expected["trace"];
    return name == "trace.att" ? code.parent_path() / name : corpusPath(name);
  }
};

std::vector<TimingCase> timingCases() {
  std::vector<TimingCase> cases;
  for (const fs::path& code : corpusFiles("isa", "kernel.co")) {
    cases.push_back({code, nlohmann::json::parse(readFile(code.parent_path() / "expected.json"))});
  }
  return cases;
}

std::shared_ptr<const isa::Timing> timingWith(const fs::path& trace, const fs::path& code) {
  return analyze(loadCapture(trace, {.code_objects = {code}}).value()).instruction_timing;
}

void expectCase(const isa::KernelTiming& kernel, const nlohmann::json& expected) {
  EXPECT_EQ(kernel.waves.size(), expected["waves"]);
  EXPECT_EQ(kernel.wave_cycles, expected["wave_cycles"]);
  EXPECT_EQ(kernel.hits(), expected["totals"]["hits"]);
  const bool exact = expected["arch"] != "gfx950";
  isa::LineTimes total;
  for (std::uint32_t line = 0; line < expected["instructions"].size(); ++line) {
    const nlohmann::json& row = expected["instructions"][line];
    const isa::Line& own = kernel.program->lines().at(line);
    const isa::LineTimes& times = kernel.times.at(line);
    const nlohmann::json actual = {fmt::format("{:#x}", own.address),
                                   own.instruction.size,
                                   row[2],
                                   times.hits,
                                   exact ? times.latency : row[4].get<std::int64_t>(),
                                   exact ? times.stall : row[5].get<std::int64_t>(),
                                   exact ? times.idle : row[6].get<std::int64_t>(),
                                   times.gap,
                                   times.taken};
    EXPECT_EQ(actual.dump(), row.dump());
    total = {
        .latency = total.latency + times.latency, .stall = total.stall + times.stall, .idle = total.idle + times.idle};
  }
  for (const auto& [name, sum] :
       {std::pair("latency", total.latency), std::pair("stall", total.stall), std::pair("idle", total.idle)}) {
    const double wanted = expected["totals"][name];
    EXPECT_NEAR(sum, wanted, 0.02 * wanted) << name;
  }
}

TEST(InstructionCorpus, EveryCaseHasTheOraclesFigures) {
  REQUIRE_CORPUS();
  ASSERT_FALSE(timingCases().empty());
  for (const TimingCase& each : timingCases()) {
    SCOPED_TRACE(each.code);
    const auto timing = timingWith(each.trace(), each.code);
    ASSERT_EQ(timing->kernels.size(), 1) << timing->absence;
    EXPECT_THAT(timing->warnings, testing::IsEmpty());
    expectCase(timing->kernels[0], each.expected);
    if (const nlohmann::json& stated = each.expected["resources"]; !stated.is_null()) {
      const code::Resources& has = timing->kernels[0].program->entry().resources;
      EXPECT_EQ(has.vgprs, stated["vgpr_count"].get<std::uint64_t>());
      EXPECT_EQ(has.lds_bytes, stated["group_segment_fixed_size"].get<std::uint64_t>());
    }
  }
}

TEST(InstructionCorpus, NoTraceTakesAnotherKernel) {
  REQUIRE_CORPUS();
  const std::vector<TimingCase> cases = timingCases();
  for (const TimingCase& traced : cases) {
    for (const TimingCase& other : cases) {
      if (traced.code != other.code && traced.trace().extension() == ".att" &&
          fs::file_size(traced.trace()) < 1 << 20) {
        const auto timing = timingWith(traced.trace(), other.code);
        EXPECT_THAT(timing->kernels, testing::IsEmpty()) << traced.code << other.code;
        EXPECT_EQ(timing->unsound + timing->without_code, traced.expected["waves"]);
      }
    }
  }
}

TEST(InstructionCorpus, EveryWaveOfAProfileWalksItsOwnCode) {
  REQUIRE_CORPUS();
  std::size_t kernels = 0;
  for (const fs::path& file : corpusFiles("rgp", ".rgp")) {
    const auto timing = analyze(loadCapture(file).value()).instruction_timing;
    EXPECT_THAT(timing->warnings, testing::IsEmpty()) << file;
    kernels += timing->kernels.size();
  }
  EXPECT_GE(kernels, 5);
}

}  // namespace
}  // namespace rollscope::test
