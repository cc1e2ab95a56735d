#include "app/recorder/host/launcher/scene_times.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/recorder/host/launcher/drivers.h"
#include "app/recorder/host/launcher/supervisor.h"
#include "app/recorder/host/merge/merge.h"
#include "capture_format/rscap/codec.h"
#include "core/hardware/card.h"

namespace rollscope::recorder {
namespace {

constexpr std::uint32_t kTimedSides[] = {2, 4, 8, 32, 128, 256};
constexpr std::uint32_t kTimedDraws = 4000;
constexpr std::uint32_t kTimedFrames = 60;

// The little that is needed of a recording of the scene.
struct SceneRecords : rscap::RecordSink {
  void add(rscap::Info info) override { device.info = std::move(info); }
  void add(rscap::Tables /*tables*/) override {}
  void add(rscap::Note /*note*/) override {}
  void add(rscap::Extension extension) override {
    if (extension.type == card::Card::kType) {
      device.card = rscap::decode<card::Card>(extension.payload).value_or(card::Card());
    }
  }
  void add(rscap::Batch batch) override {
    for (const rscap::Range& range : batch.ranges) {
      if (range.kind == rscap::RangeKind::kRenderPass && range.start_ns != 0 && range.end_ns > range.start_ns) {
        pass_ns.push_back(range.end_ns - range.start_ns);
      }
    }
  }

  SceneDevice device;
  std::vector<std::int64_t> pass_ns;
};

}  // namespace

SceneTimer::SceneTimer(const std::filesystem::path& program_folder, const Workspace& workspace, Environment environment)
    : scene_(program_folder / "rollscope-scene"),
      workspace_(workspace),
      environment_(std::move(environment)),
      signals_(interceptSignals()) {}

Status SceneTimer::runScene(bool with_packets, std::vector<std::string> arguments, rscap::RecordSink& sink) const {
  const std::filesystem::path folder = workspace_.path() / "scene";
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  Environment environment = environment_;
  environment.set(kTimingVariable, "light");
  arguments.insert(arguments.begin(), {scene_.string(), "--quiet"});
  return (with_packets ? useTap(workspace_, environment) : Status())
      .and_then([&] { return useLayer(workspace_, environment); })
      .and_then([&] {
        return runRecorded({arguments, environment, folder, signals_.get()});
      })
      .and_then([&](const RunOutcome& outcome) -> Status {
        if (outcome.interrupt != 0 || outcome.discarded) {
          return fail("it was interrupted");
        }
        if (outcome.status != 0 || !mergeStreams(folder, {.ending = outcome.ending}, sink).complete) {
          return fail(fmt::format("rollscope-scene could not be recorded, and ended with status {}", outcome.status));
        }
        return {};
      });
}

Result<SceneDevice> SceneTimer::findDevice() const {
  SceneRecords records;
  return runScene(true, {"--draws", "1"}, records).map([&] {
    const auto relative = findGpu(records.device.card.relative);
    records.device.gpu = relative ? &gpuOfCard(**relative, records.device.card) : nullptr;
    return records.device;
  });
}

// The median of the later frames, by when the GPU has raised its clock.
Result<double> SceneTimer::passNs(const std::string& order, std::uint32_t side, std::uint32_t draws) const {
  SceneRecords records;
  return runScene(false,
                  {"--order", order, "--side", std::to_string(side), "--draws", std::to_string(draws), "--frames",
                   std::to_string(kTimedFrames)},
                  records)
      .and_then([&]() -> Result<double> {
        std::vector<std::int64_t>& times = records.pass_ns;
        if (times.size() * 2 <= kTimedFrames) {
          return fail("the device gave no believable timestamps");
        }
        const std::size_t first = times.size() / 2;
        std::sort(times.begin() + static_cast<std::ptrdiff_t>(first), times.end());
        return static_cast<double>(times[(first + times.size()) / 2]);
      });
}

Result<std::vector<DrawTime>> SceneTimer::timeDraws(Clock clock) const {
  // A pass of one draw has the clears, the stamps and the last retirement.
  const Result<double> fixed_ns = passNs("batched", 1, 1);
  if (!fixed_ns) {
    return fail(fixed_ns.error());
  }
  std::vector<DrawTime> times;
  for (const std::uint32_t side : kTimedSides) {
    for (const bool rolls : {false, true}) {
      const Result<double> ns = passNs(rolls ? "interleaved" : "batched", side, kTimedDraws);
      if (!ns || *ns <= *fixed_ns) {
        return fail(ns ? "thousands of draws took no longer than one; other programs may be using the GPU"
                       : ns.error().message);
      }
      times.push_back({side, rolls, (*ns - *fixed_ns) / (kTimedDraws - 1) * static_cast<double>(clock.hz) / 1e9});
    }
  }
  return times;
}

}  // namespace rollscope::recorder
