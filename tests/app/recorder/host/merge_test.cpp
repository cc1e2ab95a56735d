#include "app/recorder/host/merge/merge.h"

#include <gmock/gmock.h>

#include "capture_format/pm4/context_state.h"
#include "tests/app/recorder/host/streams.h"
#include "tests/support/files.h"

namespace rollscope::recorder {
namespace {

using testing::ElementsAre;
using Numbers = std::vector<std::uint32_t>;

constexpr pm4::RegisterId kDepthControl = 0x200;

// A draw for each tag, with the tag as its vertex count; tag 0 is a draw of the driver's own.
rscap::Batch submission(std::uint32_t frame, const Numbers& tags) {
  Numbers words;
  pm4::appendPacket(words, pm4::Opcode::kSetContextReg, {kDepthControl, frame});
  for (const std::uint32_t tag : tags) {
    // The program's own markers go to other addresses.
    pm4::appendPacket(words, pm4::Opcode::kCopyData, {0x505, tag, 0, tag != 0 ? 0x7000 + kTagBeginOffset : 0, 0});
    pm4::appendPacket(words, pm4::Opcode::kDrawIndexAuto, {tag, 2});
    pm4::appendPacket(words, pm4::Opcode::kCopyData, {0x505, tag, 0, tag != 0 ? 0x7000 + kTagEndOffset : 4, 0});
  }
  return {.frame = frame, .packets = SharedWords(words), .submits = {{}}};
}

rscap::Batch apiCalls(std::uint32_t frame, const Numbers& tags) {
  rscap::Batch batch{.frame = frame, .submits = {{}}};
  batch.commands.kind.resize(tags.size());
  batch.commands.name.assign(tags.size(), 1);
  batch.commands.tag = tags;
  return batch;
}

rscap::Batch endOfFrame(std::uint32_t frame) { return {.frame = frame + 1}; }

// For each command, the vertex count of the draw among its packets, or 0.
Numbers drawsOfCommands(const rscap::Batch& batch) {
  Numbers counts(batch.commands.size());
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const std::uint32_t first = batch.commands.first_word[row];
    pm4::forEachPacket(batch.packets.subspan(first, batch.commands.end_word[row] - first),
                       [&](const pm4::Packet& packet) {
                         counts[row] += packet.opcode == pm4::Opcode::kDrawIndexAuto ? packet.word(0) : 0;
                       });
  }
  return counts;
}

class Merge : public testing::Test {
 protected:
  void write(StreamName name, const std::vector<rscap::Batch>& batches, bool ends = true) {
    rscap::Writer writer = fileWriter(folder_ / formatStreamName(name));
    writer.add(rscap::Tables{.strings = {"call of " + std::to_string(name.process_id)}});
    for (const rscap::Batch& batch : batches) {
      writer.add(batch);
      words_in_ += batch.packets.size();
    }
    if (ends) {
      writer.finish();
    }
  }
  void tap(const std::vector<rscap::Batch>& batches, bool ends = true) { write({StreamKind::kTap, 1}, batches, ends); }
  void layer(const std::vector<rscap::Batch>& batches, bool ends = true) {
    write({StreamKind::kLayer, 1}, batches, ends);
  }

  MergeSummary merge(const MergeOptions& options = {}) {
    out_ = {};
    return mergeStreams(folder_.path(), options, out_);
  }

  Numbers frames() const {
    Numbers numbers;
    for (const rscap::Batch& batch : out_.batches) {
      numbers.push_back(batch.frame);
    }
    return numbers;
  }

  std::size_t wordsOut() const {
    std::size_t words = 0;
    for (const rscap::Batch& batch : out_.batches) {
      words += batch.packets.size();
    }
    return words;
  }

  test::TempFolder folder_;
  CollectedRecords out_;
  std::size_t words_in_ = 0;
};

TEST_F(Merge, TagsTieCommandsToPacketsPastTheDriversOwnDraws) {
  tap({submission(0, {0, 7, 0, 0, 9})});
  layer({apiCalls(0, {7, 8, 9})});
  EXPECT_TRUE(merge().complete);
  ASSERT_EQ(out_.batches.size(), 1U);
  EXPECT_THAT(drawsOfCommands(out_.batches[0]), ElementsAre(7, 0, 9));
  EXPECT_EQ(wordsOut(), words_in_);
}

TEST_F(Merge, AFrameThatADirect3dProgramNeverPresentedIsNotWhole) {
  const Ending overtaking{.exit_statuses = {{1, 0}}};
  for (const bool exit_handlers_finish : {false, true}) {
    std::filesystem::remove(folder_ / formatStreamName({StreamKind::kLayer, 1}));
    layer({apiCalls(0, {1, 2}), endOfFrame(0), apiCalls(1, {1})}, exit_handlers_finish);
    EXPECT_TRUE(merge({.ending = overtaking}).complete);
    EXPECT_THAT(frames(), ElementsAre(0));
    EXPECT_FALSE(merge({.frames = {0, 1}, .ending = overtaking}).complete);
    EXPECT_FALSE(merge({.frames = {1, 1}, .ending = overtaking}).complete);
    EXPECT_EQ(merge().complete, exit_handlers_finish);
    EXPECT_THAT(frames(), ElementsAre(0, 1));
  }
}

TEST_F(Merge, AReusedCommandBufferGetsEachOfItsRuns) {
  tap({submission(0, {5}), submission(0, {5}), submission(1, {5})});
  rscap::Batch twice = apiCalls(0, {5, 5});
  twice.submits.push_back({.first_command = 1});
  layer({twice, apiCalls(1, {5})});
  merge();
  ASSERT_THAT(frames(), ElementsAre(0, 1));
  const rscap::Batch& first = out_.batches[0];
  EXPECT_LT(first.commands.first_word[0], first.submits[1].first_word);
  EXPECT_EQ(first.submits[1].first_word, first.packets.size() / 2);
  EXPECT_GT(first.commands.first_word[1], first.submits[1].first_word);
  EXPECT_THAT(drawsOfCommands(out_.batches[1]), ElementsAre(5));
}

TEST_F(Merge, ASubmissionIsCutWhereTheLayerCutItsBatch) {
  tap({submission(0, {1, 2, 3, 4})});
  layer({apiCalls(0, {1, 2}), apiCalls(0, {3, 4})});
  merge();
  ASSERT_EQ(out_.batches.size(), 2U);
  EXPECT_THAT(drawsOfCommands(out_.batches[0]), ElementsAre(1, 2));
  EXPECT_THAT(drawsOfCommands(out_.batches[1]), ElementsAre(3, 4));
  EXPECT_EQ(wordsOut(), words_in_);
}

TEST_F(Merge, WorkThatReachesTheKernelAfterThePresentStaysInItsFrame) {
  tap({submission(1, {1}), submission(1, {2})});
  layer({apiCalls(0, {1}), apiCalls(1, {2})});
  merge();
  ASSERT_THAT(frames(), ElementsAre(0, 1));
  EXPECT_THAT(drawsOfCommands(out_.batches[0]), ElementsAre(1));
  EXPECT_THAT(drawsOfCommands(out_.batches[1]), ElementsAre(2));
}

TEST_F(Merge, ARangeOfFramesKeepsTheStateThatItStartsFrom) {
  tap({submission(0, {5}), submission(1, {5}), submission(2, {5}), submission(3, {5})}, false);
  layer({apiCalls(2, {5}), endOfFrame(2)}, false);
  EXPECT_TRUE(merge({.frames = {2, 2}, .ending = {.frames_done = true, .stopped_ns = 0}}).complete);
  ASSERT_THAT(frames(), ElementsAre(2));
  pm4::ContextState state;
  state.replay(out_.batches[0].checkpoint);
  EXPECT_EQ(state.value(kDepthControl), 1U);
  EXPECT_EQ(wordsOut(), words_in_ / 4);
}

TEST_F(Merge, ShuttingDownIsNoFrame) {
  tap({submission(0, {}), submission(1, {0}), submission(2, {})});
  EXPECT_EQ(merge().frames, 2U);
  EXPECT_THAT(frames(), ElementsAre(0, 1));
}

TEST_F(Merge, AStreamWithNoEndMarkIsDamageUnlessTheUserStoppedIt) {
  tap({submission(0, {1}), submission(1, {2}), submission(2, {3})}, false);
  layer({apiCalls(0, {1}), apiCalls(1, {2})}, false);
  EXPECT_FALSE(merge().complete);
  EXPECT_THAT(frames(), ElementsAre(0, 1, 2));
  EXPECT_TRUE(merge({.ending = {.stopped_ns = 0}}).complete);
  EXPECT_THAT(frames(), ElementsAre(0));
  EXPECT_FALSE(merge({.ending = {.stopped_ns = 0, .ended_earlier = {1}}}).complete);
}

TEST_F(Merge, AStoppedProgramKeepsEachFrameThatItEnded) {
  layer({apiCalls(0, {1}), endOfFrame(0), apiCalls(1, {2}), endOfFrame(1)}, false);
  const Ending much_later{.stopped_ns = 60'000'000'000, .failed_checks = {{1, 1}}};
  EXPECT_TRUE(merge({.ending = much_later}).complete);
  EXPECT_THAT(frames(), ElementsAre(0, 1));
  EXPECT_FALSE(merge({.frames = {0, 2}, .ending = much_later}).complete);
}

TEST_F(Merge, AnUnfinishedFrameIsDamageIfItIsStuckOrFailedACheckOrIsTheOnlyOne) {
  layer({apiCalls(0, {1}), endOfFrame(0), apiCalls(1, {2})}, false);
  EXPECT_TRUE(merge({.ending = {.stopped_ns = 900'000'000}}).complete);
  EXPECT_THAT(frames(), ElementsAre(0));
  for (const Ending& ending :
       {Ending{.stopped_ns = 1'100'000'000}, Ending{.stopped_ns = 0, .failed_checks = {{1, 1}}}}) {
    EXPECT_FALSE(merge({.ending = ending}).complete);
    EXPECT_THAT(frames(), ElementsAre(0, 1));
  }
  EXPECT_FALSE(merge({.frames = {.first = 1}, .ending = {.stopped_ns = 0}}).complete);
  EXPECT_THAT(frames(), ElementsAre(1));
}

TEST_F(Merge, ProcessesFollowOneAnotherWithTheirOwnNamesAndExtensions) {
  rscap::Batch with_plot = apiCalls(0, {1});
  with_plot.extensions.push_back({.type = "plot", .first_command = 1});
  write({StreamKind::kLayer, 1}, {apiCalls(0, {1}), apiCalls(1, {2})});
  write({StreamKind::kLayer, 2}, {with_plot});
  merge();
  ASSERT_THAT(frames(), ElementsAre(0, 1, 2));
  EXPECT_EQ(out_.strings[out_.batches[1].commands.name[0]], "call of 1");
  EXPECT_EQ(out_.strings[out_.batches[2].commands.name[0]], "call of 2");
  ASSERT_EQ(out_.batches[2].extensions.size(), 1U);
  EXPECT_EQ(out_.batches[2].extensions[0].first_command, 1U);
  EXPECT_EQ(merge({.needs_packets = true}).frames, 0U);
}

TEST(FrameRanges, AreParsedStrictly) {
  EXPECT_THAT(parseFrameRange("3-5"), testing::Optional(testing::FieldsAre(3, 5)));
  EXPECT_THAT(parseFrameRange("7"), testing::Optional(testing::FieldsAre(7, 7)));
  EXPECT_THAT(parseFrameRange("7-"), testing::Optional(testing::FieldsAre(7, ~0U)));
  for (const char* text : {"", "-", "-3", "5-3", "1-2-3", "a", "1 - 2", "1-99999999999"}) {
    EXPECT_FALSE(parseFrameRange(text)) << text;
  }
}

}  // namespace
}  // namespace rollscope::recorder
