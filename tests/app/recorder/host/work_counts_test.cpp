#include "app/recorder/host/merge/work_counts.h"

#include <gmock/gmock.h>

#include <random>

#include "app/recorder/host/merge/alignment.h"
#include "tests/app/recorder/host/streams.h"
#include "tests/support/files.h"

namespace rollscope::recorder {
namespace {

using Keys = std::vector<std::uint64_t>;
using Frames = std::vector<std::vector<std::uint32_t>>;  // each draw's vertex count

std::size_t longestCommonLength(const Keys& left, const Keys& right) {
  std::vector<std::vector<std::size_t>> best(left.size() + 1, std::vector<std::size_t>(right.size() + 1));
  for (std::size_t l = 0; l < left.size(); ++l) {
    for (std::size_t r = 0; r < right.size(); ++r) {
      best[l + 1][r + 1] = left[l] == right[r] ? best[l][r] + 1 : std::max(best[l][r + 1], best[l + 1][r]);
    }
  }
  return best.back().back();
}

bool pairsEqualKeysInOrder(const std::vector<Match>& matches, const Keys& left, const Keys& right) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const bool rises = i == 0 || (matches[i].left > matches[i - 1].left && matches[i].right > matches[i - 1].right);
    if (!rises || left.at(matches[i].left) != right.at(matches[i].right)) {
      return false;
    }
  }
  return true;
}

TEST(Alignment, IsAsLongAsThePlainTableSays) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 400; ++trial) {
    Keys left(random() % 40);
    Keys right(random() % 40);
    for (Keys* keys : {&left, &right}) {
      std::generate(keys->begin(), keys->end(), [&] { return random() % (2 + trial % 9); });
    }
    const auto matches = alignKeys(left, right);
    ASSERT_EQ(matches.size(), longestCommonLength(left, right)) << trial;
    ASSERT_TRUE(pairsEqualKeysInOrder(matches, left, right)) << trial;
    ASSERT_TRUE(pairsEqualKeysInOrder(alignKeys(left, right, 3), left, right)) << trial;
  }
}

TEST(Alignment, GoesOnPastItsLimitOfEdits) {
  Keys left;
  Keys right;
  for (std::uint64_t key = 0; key < 5000; ++key) {
    left.push_back(key);
    if (key % 10 != 0) {
      right.push_back(key);
    }
  }
  EXPECT_EQ(alignKeys(left, right, 20).size(), right.size());
}

// The counted run numbers its strings and pipelines differently, and has 10 fragments to a vertex.
void writeDraws(const Frames& frames, bool counted, rscap::RecordSink& sink) {
  const std::uint32_t id = counted ? 2 : 1;
  rscap::Tables tables{.strings = {"other", "other"}, .pipelines = {{}, {}}};
  tables.strings[id - 1] = "vkCmdDraw";
  tables.pipelines[id - 1].hash = 99;
  sink.add(rscap::Info{.device = "Counter",
                       .fragment_count = counted ? rscap::FragmentCount::kOcclusion : rscap::FragmentCount::kNone});
  sink.add(tables);
  for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
    rscap::Batch batch{.frame = frame};
    rscap::Commands& commands = batch.commands;
    commands.size_x = frames[frame];
    commands.kind.resize(commands.size_x.size());
    commands.name.assign(commands.size(), id);
    commands.pipeline.assign(commands.size(), id);
    for (std::size_t row = 0; counted && row < commands.size(); ++row) {
      commands.flags.push_back(rscap::kCounted);
      commands.primitives.push_back(commands.size_x[row] / 3);
      commands.fragments.push_back(commands.size_x[row] * 10);
    }
    sink.add(batch);
  }
}

std::vector<std::string> fill(const Frames& recorded, const Frames& counted, CollectedRecords& out) {
  const test::TempFolder folder;
  rscap::Writer writer = fileWriter(folder / "counted");
  writeDraws(counted, true, writer);
  const auto run = CountedRun::open(folder / "counted");
  WorkCountFiller filler(*run.value(), out);
  writeDraws(recorded, false, filler);
  return filler.finish();
}

TEST(WorkCounts, FollowTheDrawAndNotItsPosition) {
  CollectedRecords out;
  const auto sentences = fill({{3, 6, 9, 12}}, {{30, 3, 9, 12}}, out);
  const rscap::Commands& commands = out.batches.at(0).commands;
  EXPECT_THAT(commands.flags, testing::ElementsAre(rscap::kCounted, 0, rscap::kCounted, rscap::kCounted));
  EXPECT_THAT(commands.fragments, testing::ElementsAre(30, 0, 90, 120));
  EXPECT_EQ(out.info.fragment_count, rscap::FragmentCount::kOcclusion);
  EXPECT_THAT(sentences,
              testing::ElementsAre(testing::HasSubstr("3 of 4 draws (75.0%"), testing::HasSubstr("drifted")));
}

TEST(WorkCounts, EqualRunsGiveNoWarning) {
  CollectedRecords out;
  EXPECT_THAT(fill({{3, 6}, {3, 6}}, {{3, 6}, {3, 6}}, out),
              testing::ElementsAre(testing::HasSubstr("4 of 4 draws (100.0%")));
}

TEST(WorkCounts, RunsThatAreAFrameApartAreNoticedDespiteAHighShare) {
  Frames frames(4, std::vector<std::uint32_t>(50, 3));
  for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame][0] = 100 + frame;
  }
  CollectedRecords out;
  const auto sentences = fill({frames.begin() + 1, frames.end()}, frames, out);
  EXPECT_THAT(sentences, testing::ElementsAre(testing::HasSubstr("98.0%"),
                                              testing::HasSubstr("a neighbouring frame fits better in 3 frames")));
}

}  // namespace
}  // namespace rollscope::recorder
