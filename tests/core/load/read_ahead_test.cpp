#include "core/load/read_ahead.h"

#include <gtest/gtest.h>

#include <random>

#include "capture_format/rscap/codec.h"

namespace rollscope::test {
namespace {

struct FrameLog : LoadSink {
  void add(rscap::Info /*info*/) override {}
  void add(rscap::Tables /*tables*/) override {}
  void add(rscap::Extension /*extension*/) override {}
  void add(trace::TraceFile /*file*/) override {}
  void add(rscap::Note note) override { throw std::runtime_error(note.text); }
  void add(rscap::Batch batch) override { frames.push_back(batch.frame); }
  bool proceed(double /*fraction_done*/) override { return frames.size() < wanted; }

  std::size_t wanted = 0;
  std::vector<std::uint32_t> frames;
};

void sendFrames(std::uint32_t count, LoadSink& sink) {
  for (std::uint32_t frame = 0; frame < count && sink.proceed(0); ++frame) {
    sink.add(rscap::Batch{.frame = frame});
  }
}

TEST(ReadAhead, GivesWhatAPlainReadGivesAndStopsWhereItStops) {
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    const std::uint32_t count = random() % 200;
    FrameLog plain;
    FrameLog ahead;
    plain.wanted = ahead.wanted = random() % 300;
    sendFrames(count, plain);
    readAhead([&](LoadSink& sink) { sendFrames(count, sink); }, ahead);
    EXPECT_EQ(ahead.frames, plain.frames);
  }
}

TEST(ReadAhead, AnExceptionOnEitherSideEndsBoth) {
  FrameLog log;
  EXPECT_THROW(readAhead([](LoadSink&) { throw std::bad_alloc(); }, log), std::bad_alloc);
  const auto endless = [](LoadSink& sink) {
    sink.add(rscap::Note{});
    sendFrames(~0U, sink);
  };
  EXPECT_THROW(readAhead(endless, log), std::runtime_error);
}

TEST(PackedColumns, ValuesOfEveryLengthReadBackEqual) {
  std::mt19937_64 random(4);
  for (unsigned most_bits = 1; most_bits <= 64; ++most_bits) {
    rscap::Commands commands;
    for (unsigned count = random() % 40; count > 0; --count) {
      commands.primitives.push_back(random() >> (63 - random() % most_bits));
      commands.start_ns.push_back(static_cast<std::int64_t>(random()) >> (63 - random() % most_bits));
    }
    const auto again = rscap::decode<rscap::Commands>(asBytes(rscap::encode(commands))).value();
    EXPECT_EQ(again.primitives, commands.primitives);
    EXPECT_EQ(again.start_ns, commands.start_ns);
  }
}

}  // namespace
}  // namespace rollscope::test
