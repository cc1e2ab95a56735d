// Makes up captures with measured times.
#pragma once

#include <gmock/gmock.h>

#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/table_builder.h"
#include "core/analysis/kernels/annotations.h"
#include "tests/support/captures.h"

namespace rollscope::test {

// Builds a timed capture from one script a frame. In a script, S starts a submission 5 µs after the last has
// ended, a and b are dispatches of those pipelines, D is a draw, | is a barrier and ! a dispatch with a bad stamp.
struct MeasuredFrames {
  std::vector<std::string> scripts;
  std::int64_t dispatch_ns = 3000;
  std::uint32_t workgroups = 16;
  std::vector<std::vector<rscap::Extension>> extensions;  // by frame

  Capture load() const {
    return loadContents(nativeFile([this](rscap::RecordSink& sink) { write(sink); }), "measured.rscap");
  }

  void write(rscap::RecordSink& sink) const {
    rscap::TableBuilder tables;
    for (const char* name : {"a", "b"}) {
      tables.pipeline({.name = tables.string(name), .compute = true, .group_x = 8, .group_y = 8, .group_z = 1});
    }
    tables.label(0, tables.string("solve"));
    sink.add(rscap::Info{.timing = rscap::Timing::kLight});
    sink.add(tables.takeNew());
    std::int64_t now_ns = 1'000'000;
    for (std::uint32_t frame = 0; frame < scripts.size(); ++frame) {
      rscap::Batch batch{.frame = frame, .extensions = rscap::valueAt(extensions, frame)};
      for (const char step : scripts[frame]) {
        addStep(step, now_ns, batch);
      }
      sink.add(std::move(batch));
    }
  }

  void addStep(char step, std::int64_t& now_ns, rscap::Batch& batch) const {
    rscap::Commands& commands = batch.commands;
    if (step == 'S') {
      batch.submits.push_back(
          {0, static_cast<std::uint32_t>(commands.size()), 0, now_ns, now_ns + 2000, now_ns + 5000});
      now_ns += 5000;
      return;
    }
    commands.kind.push_back(step == '|' ? EventKind::kBarrier : step == 'D' ? EventKind::kDraw : EventKind::kDispatch);
    commands.flags.push_back(step == '!' ? rscap::kBadStamp : 0);
    commands.label.push_back(1);
    commands.pipeline.push_back(step == 'a' || step == '!' ? 1 : step == 'b' ? 2 : 0);
    commands.size_x.push_back(workgroups);
    commands.size_y.push_back(1);
    commands.size_z.push_back(1);
    commands.start_ns.push_back(now_ns);
    commands.duration_ns.push_back(step == '|' ? 0 : dispatch_ns);
    now_ns += commands.duration_ns.back();
    batch.submits.back().gpu_end_ns = now_ns;
  }
};

template <typename Annotation>
rscap::Extension attached(const Annotation& annotation) {
  return rscap::makeExtension(annotation);
}

}  // namespace rollscope::test
