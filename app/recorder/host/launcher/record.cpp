#include "app/recorder/host/launcher/record.h"

#include <fmt/format.h>

#include "app/recorder/host/launcher/display.h"
#include "app/recorder/host/launcher/drivers.h"
#include "app/recorder/host/launcher/plan.h"
#include "app/recorder/host/launcher/supervisor.h"
#include "app/recorder/host/merge/work_counts.h"
#include "capture_format/rscap/writer.h"
#include "core/base/files.h"

namespace rollscope::recorder {
namespace {

constexpr int kRecordingFailed = 2;
constexpr std::uintmax_t kSlowMergeBytes = 10'000'000;  // about a second

std::uintmax_t folderBytes(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    bytes += entry.is_regular_file(ignored) ? entry.file_size(ignored) : 0;
  }
  return bytes;
}

rscap::Writer writerTo(platform::OutputFile& file) {
  return rscap::Writer([&file](Bytes bytes) { return file.write(bytes); });
}

// The file is made only once the program has ended, so that a killed launcher leaves no part of one. Opening a pipe
// twice would end it for its reader.
Status checkOutput(const RecordPlan& plan) {
  std::error_code ignored;
  return std::filesystem::is_fifo(plan.options.output, ignored)
             ? Status()
             : platform::OutputFile::create(plan.options.output, plan.inputs).map([](const platform::OutputFile&) {});
}

// One `rollscope record`, from the first process that it starts to the finished file.
class RecordJob {
 public:
  RecordJob(const RecordPlan& plan, const Workspace& workspace, int signals)
      : plan_(plan), workspace_(workspace), signals_(signals) {}

  Status runAndSave() {
    return checkDriver()
        .and_then([&] {
          ensureDisplay();
          return plan_.gpu != nullptr ? virtualEnvironment() : realEnvironment();
        })
        .and_then([&](Environment&& environment) { return run(std::move(environment), "streams"); })
        .and_then([&](const RunOutcome& outcome) {
          outcome_ = outcome;
          return platform::OutputFile::create(plan_.options.output, plan_.inputs);
        })
        .and_then([&](platform::OutputFile&& output) { return save(output); });
  }

  int programStatus() const { return outcome_.status; }

 private:
  bool usesRadeonsi() const { return plan_.options.opengl == "radeonsi"; }

  Status checkDriver() {
    if (plan_.gpu == nullptr) {
      return {};
    }
    return probeVirtualRadeon(*plan_.gpu, workspace_).and_then([&](const DriverAnswer& answer) -> Status {
      if (answer.device.empty()) {
        return fail(
            fmt::format("the installed Mesa does not support {} ({}); `rollscope gpus` lists those that it does, and a "
                        "newer Mesa supports more",
                        plan_.gpu->name, plan_.gpu->family));
      }
      info_.gpu = plan_.gpu->name;
      info_.virtual_device = true;
      info_.device = usesRadeonsi() ? "" : answer.device;
      info_.driver = usesRadeonsi() ? "radeonsi" : answer.driver;
      return {};
    });
  }

  // Many programs need no display, so the lack of one is told only if nothing is recorded.
  void ensureDisplay() {
    const bool has_wayland = plan_.gpu == nullptr && !base_.get("WAYLAND_DISPLAY").empty();
    if (!base_.get("DISPLAY").empty() || has_wayland) {
      return;
    }
    if (auto server = startPrivateDisplay(workspace_, base_)) {
      display_server_.emplace(std::move(*server));
    } else {
      display_problem_ = server.error().message;
    }
  }

  Result<Environment> virtualEnvironment() const {
    Environment environment = base_;
    if (usesRadeonsi()) {
      useRadeonsiOffscreen(environment);
    } else {
      useZink(true, environment);
    }
    // The tap is added last, so that it comes first and sees the virtual device as it would a real one.
    return useVirtualRadeon(*plan_.gpu, workspace_, environment)
        .and_then([&] { return useRadv(environment); })
        .and_then([&] { return useTap(workspace_, environment); })
        .map([&] { return environment; });
  }

  Result<Environment> realEnvironment() const {
    Environment environment = base_;
    environment.set(kTimingVariable, plan_.options.timing.empty() ? "light" : plan_.options.timing);
    if (plan_.options.check_races) {
      environment.set(kCheckRacesVariable, "1");
    }
    if (plan_.options.opengl == "zink" || (!usesRadeonsi() && !hasRealRadeon())) {
      useZink(false, environment);
    }
    return (hasRealRadeon() ? useTap(workspace_, environment) : Status()).map([&] { return environment; });
  }

  Result<RunOutcome> run(Environment environment, std::string_view folder) const {
    if (!plan_.options.frames.empty()) {
      environment.set(kFramesVariable, plan_.options.frames);
    }
    const bool is_deno = std::filesystem::path(plan_.command.front()).filename() == "deno";
    const Status labels = is_deno ? useWebGpuLabels(workspace_, environment) : Status();
    return labels.and_then([&] { return useLayer(workspace_, environment); }).and_then([&] {
      return runRecorded({plan_.command, std::move(environment), workspace_.path() / folder, signals_,
                          display_server_ ? display_server_->id() : -1});
    });
  }

  // Runs the program again, on the machine's own Vulkan device.
  Result<std::unique_ptr<CountedRun>> countWork() const {
    if (outcome_.ending == Ending::kInterrupted) {
      return fail("the first run was interrupted; let the program end by itself, or give --frames");
    }
    tellUser("running the program again on this machine's Vulkan device, to count each draw's work");
    Environment environment = base_;
    environment.set(kCountWorkVariable, "1");
    useZink(false, environment);
    const std::filesystem::path path = workspace_.path() / "counted.rscap";
    const auto outcome = run(std::move(environment), "counting");
    auto file = outcome.and_then([&](const RunOutcome&) { return platform::OutputFile::create(path); });
    if (!file) {
      return fail(file.error());
    }
    rscap::Writer writer = writerTo(*file);
    if (mergeStreams(workspace_.path() / "counting", {.frames = plan_.frames, .ending = outcome->ending}, writer)
            .frames == 0) {
      return fail(
          "the second run drew nothing; it needs a Vulkan device, and lavapipe (package mesa-vulkan-drivers) will do");
    }
    return writer.finish().and_then([&] { return file->commit(); }).and_then([&] { return CountedRun::open(path); });
  }

  MergeSummary merge(rscap::RecordSink& sink) const {
    if (folderBytes(workspace_.path() / "streams") > kSlowMergeBytes) {
      tellUser("merging the recording, which takes a moment");
    }
    return mergeStreams(workspace_.path() / "streams", {info_, plan_.frames, outcome_.ending, plan_.gpu != nullptr},
                        sink);
  }

  // A run that cannot be counted is still worth keeping.
  MergeSummary mergeWithCounts(rscap::RecordSink& sink, std::vector<std::string>& notes) const {
    if (folderBytes(workspace_.path() / "streams") == 0) {
      return {};
    }
    const auto counted = countWork();
    if (!counted) {
      notes.push_back("no work was counted: " + counted.error().message);
      return merge(sink);
    }
    WorkCountFiller filler(**counted, sink);
    const MergeSummary summary = merge(filler);
    notes = filler.finish();
    return summary;
  }

  Status save(platform::OutputFile& output) const {
    rscap::Writer writer = writerTo(output);
    std::vector<std::string> notes;
    const MergeSummary summary = plan_.options.measure_work ? mergeWithCounts(writer, notes) : merge(writer);
    if (summary.frames == 0 && writer.status()) {
      return fail(explainEmptyCapture(summary));
    }
    if (plan_.replays) {
      notes.emplace_back(
          "this is a GFXReconstruct replay: its rolls and causes are the replay's, which keeps the calls "
          "that the program chose for another device");
    }
    for (const std::string& note : notes) {
      tellUser(note);
      writer.add(rscap::Note{false, note});
    }
    return writer.finish().and_then([&] { return output.commit(); }).map([&] {
      tellUser(fmt::format("recorded {} frame{} to {}{}", summary.frames, summary.frames == 1 ? "" : "s",
                           plan_.options.output.string(),
                           summary.complete ? "" : "; the capture is incomplete, and `rollscope report` says why"));
    });
  }

  std::string explainEmptyCapture(const MergeSummary& summary) const {
    if (summary.last_frame) {
      return fmt::format(
          "nothing was recorded: the program drew its last in frame {}, and none in --frames {} (frames count from 0)",
          *summary.last_frame, plan_.options.frames);
    }
    if (outcome_.ending == Ending::kInterrupted || (!summary.complete && outcome_.status == 0)) {
      return "nothing was recorded: the program was interrupted, or skipped its exit handlers, before any work was "
             "written; the last second of such a run can be lost";
    }
    std::string advice = "check that it uses Vulkan or OpenGL, and that it does not clear its environment";
    if (!display_problem_.empty()) {
      advice = display_problem_;
    } else if (outcome_.status != 0) {
      advice = fmt::format("it ended with status {}, and its own messages may say why", outcome_.status);
    } else if (usesRadeonsi()) {
      advice =
          "in an X window, OpenGL falls back to llvmpipe on the CPU; leave out --opengl radeonsi to go through zink";
    } else if (plan_.gpu != nullptr) {
      advice =
          "it may have fallen back to llvmpipe on the CPU; check that it is a 64-bit Vulkan or OpenGL program, and "
          "that no launch script chooses another driver or clears LD_PRELOAD";
    } else if (plan_.frames.first > 0) {
      advice = fmt::format("it may have ended before frame {}", plan_.frames.first);
    }
    return fmt::format("nothing was submitted to {} by {}: {}", plan_.gpu != nullptr ? "the virtual Radeon" : "a GPU",
                       plan_.options.command[0], advice);
  }

  const RecordPlan& plan_;
  const Workspace& workspace_;
  int signals_;
  Environment base_ = Environment::inherited();
  rscap::Info info_{.program = plan_.title};
  std::optional<Helper> display_server_;
  std::string display_problem_;
  RunOutcome outcome_;
};

}  // namespace

int record(const RecordOptions& options) {
  const Descriptor signals = interceptSignals();
  int program_status = 0;
  const Status status = planRecording(options).and_then([&](const RecordPlan& plan) {
    return checkOutput(plan).and_then(Workspace::create).and_then([&](const std::unique_ptr<Workspace>& workspace) {
      RecordJob recording(plan, *workspace, signals.get());
      Status saved = recording.runAndSave();
      program_status = recording.programStatus();
      return saved;
    });
  });
  if (!status) {
    tellUser("error: " + status.error().message);
  }
  return status || program_status != 0 ? program_status : kRecordingFailed;
}

}  // namespace rollscope::recorder
