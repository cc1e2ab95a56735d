// Compares the findings for random kernels with what a plain interpreter makes of Vulkan's happens-before.
// ROLLSCOPE_KERNEL_SEEDS=N tries N seeds in place of a few.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "tests/end_to_end/races/recorded_run.h"

namespace rollscope::test {
namespace {

constexpr unsigned kRandomGroups = 2;
constexpr unsigned kRandomLanes = 64;

enum Memory : unsigned { kShared, kBuffer, kImage, kMemories };
enum Deed : unsigned { kLoad, kStore, kAdd, kDeeds };

// One line of a kernel: the invocations whose lane is `phase` modulo `period` touch the word `index`.
struct Statement {
  bool after_barrier;
  Memory memory;
  Deed deed;
  unsigned period, phase, factor, shift, group_stride;

  unsigned index(unsigned group, unsigned lane) const { return (lane * factor + shift) % 64 + group * group_stride; }

  std::string glsl() const {
    constexpr const char* kForms[kMemories][kDeeds] = {
        {"sum += tile[{}]", "tile[{}] = id", "atomicAdd(tile[{}], 1)"},
        {"sum += dst[{}]", "dst[{}] = id", "atomicAdd(dst[{}], 1)"},
        {"sum += imageLoad(picture, ivec2({}, 0)).x", "imageStore(picture, ivec2({}, 0), uvec4(id))",
         "imageAtomicAdd(picture, ivec2({}, 0), 1)"}};
    const std::string at = fmt::format("(lane * {} + {}) % 64 + group * {}", factor, shift, group_stride);
    return fmt::format("{}if (lane % {} == {}) {};\n", after_barrier ? "memoryBarrier(); barrier(); " : "", period,
                       phase, fmt::format(fmt::runtime(kForms[memory][deed]), at));
  }
};

std::vector<Statement> randomKernel(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<unsigned> choices) { return choices.begin()[random() % choices.size()]; };
  const std::array memories{static_cast<Memory>(random() % kMemories), static_cast<Memory>(random() % kMemories)};
  std::vector<Statement> kernel;
  for (int line = 0; line < 4; ++line) {
    const Memory memory = memories[pick({0, 0, 1})];
    const unsigned period = pick({1, 1, 2, 64});
    kernel.push_back({random() % 2 == 0, memory, static_cast<Deed>(random() % kDeeds), period,
                      static_cast<unsigned>(random() % period), pick({1, 1, 1, 2, 3}), pick({0, 0, 1, 32}),
                      memory == kShared ? 0 : pick({64, 64, 64, 60})});
  }
  return kernel;
}

struct Outcome {
  std::size_t words_between = 0;
  std::size_t words_within = 0;
  std::set<std::pair<unsigned, unsigned>> racing_lines;
  bool reads_nothing = false;  // in every order of the invocations
  bool may_read_nothing = false;
};

// Two accesses are ordered if one invocation makes both, or a barrier of their workgroup lies between them.
Outcome interpret(const std::vector<Statement>& kernel) {
  struct Touch {
    unsigned group, lane, barriers, line;
    Deed deed;
  };
  std::map<std::tuple<Memory, unsigned, unsigned>, std::vector<Touch>> words;
  unsigned barriers = 0;
  for (unsigned line = 0; line < kernel.size(); ++line) {
    const Statement& statement = kernel[line];
    barriers += statement.after_barrier ? 1 : 0;
    for (unsigned group = 0; group < kRandomGroups; ++group) {
      for (unsigned lane = statement.phase; lane < kRandomLanes; lane += statement.period) {
        words[{statement.memory, statement.memory == kShared ? group : 0, statement.index(group, lane)}].push_back(
            {group, lane, barriers, line, statement.deed});
      }
    }
  }
  Outcome outcome;
  for (const auto& [word, touches] : words) {
    bool between = false;
    bool within = false;
    for (const Touch& one : touches) {
      bool is_written = false;
      bool may_be_written = false;
      for (const Touch& other : touches) {
        const bool is_same = one.group == other.group && one.lane == other.lane;
        const bool is_ordered = is_same || (one.group == other.group && one.barriers != other.barriers);
        if (!is_ordered && (one.deed != other.deed || one.deed == kStore)) {
          (one.group != other.group ? between : within) = true;
          outcome.racing_lines.emplace(one.line, other.line);
        }
        is_written |= other.deed != kLoad && is_ordered && other.line < one.line;
        may_be_written |= other.deed == kStore && (!is_ordered || other.line < one.line);
      }
      if (std::get<Memory>(word) == kShared && one.deed != kStore) {
        outcome.may_read_nothing |= !is_written;
        outcome.reads_nothing |= !may_be_written;
      }
    }
    outcome.words_between += between ? 1 : 0;
    outcome.words_within += within && !between ? 1 : 0;
  }
  return outcome;
}

Json findingOf(const RecordedRun& run, const char* rule, const std::string& pipeline) {
  for (const Json& finding : run.findings(rule)) {
    if (finding["subject"] == pipeline) {
      return finding;
    }
  }
  return Json::object();
}

class RandomKernels : public testing::TestWithParam<int> {};

TEST_P(RandomKernels, RaceJustWhereHappensBeforeSays) {
  std::mt19937 random(GetParam());
  const TempFolder folder;
  std::vector<std::pair<std::string, Outcome>> kernels;
  std::vector<std::string> steps{"more-memory c"};
  while (kernels.size() < 4) {
    const std::vector<Statement> kernel = randomKernel(random);
    std::string body = "uint sum = 0; ";
    for (const Statement& statement : kernel) {
      // So many harmless accesses make the checker queue them all.
      for (int padding = 0; padding < 9 && kernels.size() % 2 != 0; ++padding) {
        body += "++src[id]; ";
      }
      body += statement.glsl();
    }
    steps.push_back(
        fmt::format("dispatch {} {} a b", kernelWithBody(folder, std::to_string(kernels.size()), body), kRandomGroups));
    steps.emplace_back("barrier compute compute");
    kernels.emplace_back(body, interpret(kernel));
  }
  const RecordedRun run = recordAndReport({"--check=workgroup-race,uninitialised-read"}, kernelRunner(steps));
  ASSERT_EQ(run.coverage("workgroup-race"), "yes");
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    const auto& [body, expected] = kernels[index];
    SCOPED_TRACE(body);
    const Json race = findingOf(run, "workgroup-race", std::to_string(index));
    EXPECT_EQ(race.value("words_between_workgroups", 0U), expected.words_between);
    EXPECT_EQ(race.value("words_within_workgroups", 0U), expected.words_within);
    const Json sites = race.value("sites", Json::array());
    EXPECT_EQ(sites.empty(), expected.racing_lines.empty());
    for (std::size_t at = 1; at < sites.size(); ++at) {
      if (sites[at - 1]["incident"] == sites[at]["incident"]) {
        EXPECT_THAT(expected.racing_lines, testing::Contains(std::pair(sites[at - 1]["line"].get<unsigned>() - 100,
                                                                       sites[at]["line"].get<unsigned>() - 100)));
      }
    }
    const bool read_nothing = !findingOf(run, "uninitialised-read", std::to_string(index)).empty();
    EXPECT_TRUE(read_nothing ? expected.may_read_nothing : !expected.reads_nothing) << read_nothing;
  }
}

int seedCount() {
  const char* given = std::getenv("ROLLSCOPE_KERNEL_SEEDS");
  return given != nullptr ? std::stoi(given) : 4;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomKernels, testing::Range(0, seedCount()));
INSTANTIATE_TEST_SUITE_P(ReadAndAtomicOnOneSide, RandomKernels, testing::Values(9));

}  // namespace
}  // namespace rollscope::test
