// Makes up a timed recording of any size.
#pragma once

#include <random>

#include "capture_format/rscap/table_builder.h"

namespace rollscope::bench {

// A synthetic timed recording: frames of 2,000 events of random size, each overlapping the next a little.
inline void writeTimedEvents(std::uint64_t events, rscap::RecordSink& sink) {
  constexpr std::uint32_t kFrameEvents = 2000;
  rscap::TableBuilder tables;
  const rscap::StringId names[] = {tables.string("vkCmdDrawIndexed"), tables.string("vkCmdDispatch"),
                                   tables.string("vkCmdPipelineBarrier")};
  for (int i = 0; i < 50; ++i) {
    tables.pipeline({.name = tables.string("pipeline " + std::to_string(i))});
    tables.label(0, tables.string("pass " + std::to_string(i)));
  }
  const rscap::QueueId queue = tables.queue({.name = tables.string("Graphics")});
  sink.add(rscap::Info{.device = "synthetic", .timing = rscap::Timing::kFull});
  sink.add(tables.takeNew());
  std::mt19937 random(1);
  std::int64_t now_ns = 1'000'000;
  for (std::uint32_t frame = 0; frame < events / kFrameEvents; ++frame) {
    rscap::Batch batch{.frame = frame,
                       .submits = {{.queue = queue, .cpu_start_ns = now_ns, .cpu_end_ns = now_ns + 5000}}};
    rscap::Commands& commands = batch.commands;
    for (std::uint32_t row = 0; row < kFrameEvents; ++row) {
      const int kind = row % 20 < 17 ? 0 : 1 + static_cast<int>(row % 20 == 19);
      commands.kind.push_back(static_cast<rscap::CommandKind>(kind));
      commands.name.push_back(names[kind]);
      commands.label.push_back(1 + row / 40);
      commands.pipeline.push_back(1 + random() % 50);
      commands.size_x.push_back(3 * (1 + random() % 500));
      commands.size_y.push_back(1);
      commands.size_z.push_back(1);
      commands.start_ns.push_back(now_ns += random() % 100);
      commands.duration_ns.push_back(200 + random() % 12'000);
      now_ns += commands.duration_ns.back() - 100;
    }
    sink.add(std::move(batch));
  }
}

}  // namespace rollscope::bench
