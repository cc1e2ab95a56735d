#include "app/recorder/host/launcher/record.h"

#include <fmt/format.h>

#include "app/recorder/host/launcher/display.h"
#include "app/recorder/host/launcher/drivers.h"
#include "app/recorder/host/launcher/lookout.h"
#include "app/recorder/host/launcher/plan.h"
#include "app/recorder/host/launcher/supervisor.h"
#include "app/recorder/host/launcher/trigger.h"
#include "app/recorder/host/launcher/webgpu.h"
#include "app/recorder/host/launcher/wine.h"
#include "app/recorder/host/merge/work_counts.h"
#include "capture_format/rscap/writer.h"
#include "core/base/files.h"
#include "core/base/units.h"

namespace rollscope::recorder {
namespace {

constexpr int kRecordingFailed = 2;
constexpr std::uintmax_t kSlowMergeBytes = 10'000'000;     // about a second
constexpr std::chrono::milliseconds kTooLittleToDraw(30);  // of processor time; loading a driver takes more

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

std::string framesText(const MergeSummary& summary) {
  return fmt::format("{} frame{}", summary.frames, summary.frames == 1 ? "" : "s");
}

// One `rollscope record`, from the first process that it starts to the finished file.
class RecordJob {
 public:
  RecordJob(const RecordPlan& plan, Workspace& workspace, int signals)
      : plan_(plan), workspace_(workspace), signals_(signals) {}

  Status runAndSave() {
    return checkDriver()
        .and_then([&] {
          ensureDisplay();
          return plan_.gpu != nullptr ? virtualEnvironment() : realEnvironment();
        })
        .and_then([&](Environment&& environment) {
          environment.set(kIsaVariable, plan_.options.isa ? "1" : "0");
          if (plan_.options.trigger != 0) {
            environment.set(kTriggerVariable, "1");
            trigger_ =
                std::make_unique<Trigger>(live_streams_, streams_, plan_.options.trigger, [this] { saveSoFar(); });
          }
          return run(std::move(environment), live_streams_);
        })
        .and_then([&](const RunOutcome& outcome) {
          outcome_ = outcome;
          if (outcome_.left_running > 0) {
            notes_.emplace_back("the program left processes running; whatever they draw later is not recorded");
          }
          // A run that cannot be counted is still worth keeping.
          if (const Status counted = plan_.options.measure_work && !outcome_.discarded && folderBytes(streams_) > 0
                                         ? countWork()
                                         : Status();
              !counted) {
            notes_.push_back("no work was counted: " + counted.error().message);
          }
          if (outcome_.discarded) {
            tellUser("the recording was discarded");
            outcome_.status = 0;
            return Status();
          }
          return save();
        });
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
    // DXVK divides by the refresh rate, which Xvfb gives as zero. Without RandR, Wine assumes one.
    const bool hides_randr = usesWine(plan_);
    if (hides_randr && isXvfbWithRandr(base_.get("DISPLAY"))) {
      tellUser("this display is an Xvfb, whose RandR crashes DXVK; the program gets a private one without");
    } else if (!base_.get("DISPLAY").empty() || has_wayland) {
      return;
    }
    if (auto server = startPrivateDisplay(workspace_, !hides_randr, base_)) {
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
    if (plan_.options.checks != 0) {
      environment.set(kChecksVariable, std::to_string(plan_.options.checks));
    }
    // Beside another GPU, only zink is sure to be recorded whichever of them the program draws on.
    const Radeons radeons = plan_.options.times_only ? Radeons::kNone : findRealRadeons();
    if (plan_.options.opengl == "zink" || (!usesRadeonsi() && radeons != Radeons::kAll)) {
      useZink(false, environment);
    }
    return (radeons != Radeons::kNone ? useTap(workspace_, environment) : Status()).map([&] { return environment; });
  }

  Result<RunOutcome> run(Environment environment, const std::filesystem::path& folder) const {
    if (!plan_.options.frames.empty()) {
      environment.set(kFramesVariable, plan_.options.frames);
    }
    const bool tells_progress = plan_.options.progress && folder == live_streams_;
    if (tells_progress) {
      environment.set(kProgressVariable, "1");
    }
    prepareForWine(environment);
    return useLayer(workspace_, environment)
        .and_then([&] { return prepareForWebGpu(plan_, workspace_, environment); })
        .and_then([&](const std::vector<std::string>& command) {
          return runRecorded({command, std::move(environment), folder, signals_,
                              display_server_ ? display_server_->id() : -1, tells_progress, trigger_.get()});
        });
  }

  // Runs the program again, on the machine's own Vulkan device.
  Status countWork() {
    if (!outcome_.ending.failure.empty()) {
      return fail("the first run could not be recorded whole");
    }
    if (outcome_.interrupt != 0) {
      return fail("the first run was interrupted; let the program end by itself, or give --frames");
    }
    tellUser("running the program again on this machine's Vulkan device, to count each draw's work");
    Environment environment = base_;
    environment.set(kCountWorkVariable, "1");
    environment.set(kPicturesVariable, plan_.options.pictures ? "1" : "0");
    useZink(false, environment);
    const std::filesystem::path folder = workspace_.path() / "counting";
    const std::filesystem::path path = workspace_.path() / "counted.rscap";
    const auto outcome = run(std::move(environment), folder);
    if (!outcome) {
      return fail(outcome.error());
    }
    outcome_.discarded = outcome->discarded;
    std::string cut_by = outcome->ending.failure;
    if (outcome->interrupt != 0) {
      outcome_.status = 128 + outcome->interrupt;
      cut_by = "it was interrupted";
    }
    auto file = platform::OutputFile::create(path);
    if (!file) {
      return fail(file.error());
    }
    rscap::Writer writer = writerTo(*file);
    const MergeSummary summary = mergeStreams(folder, {.frames = plan_.frames, .ending = outcome->ending}, writer);
    if (cut_by.empty() && outcome->status != outcome_.status && !summary.complete) {
      cut_by = fmt::format("the program's status was {}", outcome->status);
    }
    if (!cut_by.empty()) {
      notes_.push_back("the second run, which counts work, ended early: " + cut_by);
      counting_was_cut_ = true;
    }
    if (summary.frames == 0 && writer.status()) {
      return fail(counting_was_cut_ ? "the second run had drawn nothing yet"
                                    : "the second run drew nothing; it needs a Vulkan device, and lavapipe (package "
                                      "mesa-vulkan-drivers) will do");
    }
    return writer.finish().and_then([&] { return file->commit(); }).map([&] { counted_ = path; });
  }

  struct Written {
    MergeSummary summary;
    std::vector<std::string> notes;
  };

  Result<Written> merge(rscap::RecordSink& sink) const {
    const MergeOptions options{info_, plan_.frames, outcome_.ending, plan_.gpu != nullptr,
                               trigger_ ? std::optional(trigger_->chosen()) : std::nullopt};
    if (counted_.empty()) {
      return Written{mergeStreams(streams_, options, sink), notes_};
    }
    return CountedRun::open(counted_).map([&](const std::unique_ptr<CountedRun>& counted) {
      WorkCountFiller filler(*counted, sink, counting_was_cut_);
      Written written{mergeStreams(streams_, options, filler), notes_};
      for (std::string& note : filler.finish()) {
        written.notes.push_back(std::move(note));
      }
      return written;
    });
  }

  // Leaves no file if there are no frames.
  Result<Written> writeCapture(const std::filesystem::path& path) const {
    auto output = platform::OutputFile::create(path, plan_.inputs);
    if (!output) {
      return fail(output.error());
    }
    rscap::Writer writer = writerTo(*output);
    Result<Written> written = merge(writer);
    if (!written || (written->summary.frames == 0 && writer.status())) {
      return written;
    }
    if (std::string changes = describeWineChanges(base_, written->summary.translator); !changes.empty()) {
      written->notes.push_back(std::move(changes));
    }
    if (plan_.gpu == nullptr && !written->summary.used_vulkan) {
      written->notes.emplace_back(
          "no times were measured and no shader was checked, since the program did not draw through Vulkan; for "
          "OpenGL, add --opengl zink");
    }
    for (const std::string& note : written->notes) {
      writer.add(rscap::Note{false, note});
    }
    return writer.finish().and_then([&] { return output->commit(); }).and_then([&] { return written; });
  }

  // A pipe can take only one capture, at the end.
  void saveSoFar() const {
    std::error_code ignored;
    if (std::filesystem::is_other(plan_.options.output, ignored)) {
      return;
    }
    const Result<Written> written = writeCapture(plan_.options.output);
    tellUser(written ? fmt::format("saved {} so far to {}", framesText(written->summary), plan_.options.output.string())
                     : "warning: " + written.error().message);
  }

  Status save() {
    if (trigger_ && !trigger_->wasFired()) {
      notes_.emplace_back("no trigger came, so the program's last frames were saved");
    }
    if (plan_.replays) {
      notes_.emplace_back(
          "this is a GFXReconstruct replay: its rolls and causes are the replay's, which keeps the calls "
          "that the program chose for another device");
    }
    if (folderBytes(streams_) > kSlowMergeBytes) {
      tellUser("merging the recording, which takes a moment");
    }
    const Result<Written> written = writeCapture(plan_.options.output);
    if (!written) {
      return fail(written.error().message + rescue());
    }
    const MergeSummary& summary = written->summary;
    const std::string& failure = outcome_.ending.failure;
    if (summary.frames == 0) {
      return fail(failure.empty() ? explainEmptyCapture(summary) : failure);
    }
    for (const std::string& note : written->notes) {
      tellUser(note);
    }
    const std::string saved = fmt::format("recorded {} to {}", framesText(summary), plan_.options.output.string());
    if (!failure.empty()) {
      return fail(fmt::format("{}. Until then it {}", failure, saved));
    }
    tellUser(saved + (summary.complete ? "" : "; the capture is incomplete, and `rollscope report` says why"));
    return {};
  }

  // Keeps the frames in the temporary folder once the output has failed, and says where.
  std::string rescue() {
    const std::filesystem::path path = workspace_.path() / "capture.rscap";
    const Result<Written> written = writeCapture(path);
    if (written ? written->summary.frames == 0 : folderBytes(streams_) == 0) {
      return "; nothing had been recorded";
    }
    workspace_.keep(written ? path : streams_);
    return written ? fmt::format("; the capture is kept in {}", path.string())
                   : fmt::format("; the frames are kept unmerged in {}, where each .rscap file opens by itself",
                                 streams_.string());
  }

  std::string explainUnseenWork() const {
    std::string reason = outcome_.on_32_bit.empty() ? outcome_.ending.on_swiftshader : outcome_.on_32_bit;
    // A short program may have ended before it was looked at. Steam and Wine start 64-bit ones through 32-bit ones.
    if (base_.get("SteamAppId").empty() && !usesWine(plan_)) {
      for (const std::filesystem::path& input : plan_.inputs) {
        reason = reason.empty() ? explainIf32Bit(input) : reason;
      }
    }
    return reason;
  }

  std::string explainEmptyCapture(const MergeSummary& summary) const {
    if (trigger_ && trigger_->sawWork()) {
      return "nothing was recorded: --trigger saves whole frames, and the program ended none that held any work; a "
             "present, an AmdFrameEnd label or rollscopeEndFrame() ends one";
    }
    if (summary.last_frame) {
      return fmt::format(
          "nothing was recorded: the program drew its last in frame {}, and none in --frames {} (frames count from 0)",
          *summary.last_frame, plan_.options.frames);
    }
    if (const std::string reason = adviseOnWine(plan_); !reason.empty() && outcome_.interrupt == 0) {
      return "nothing was recorded: " + reason;
    }
    if (const std::string reason = explainUnseenWork(); !reason.empty()) {
      return "nothing was recorded: " + reason;
    }
    if (outcome_.interrupt != 0 || (!summary.complete && outcome_.status == 0)) {
      return "nothing was recorded: the program was interrupted, or skipped its exit handlers, before any work was "
             "written; the last second of such a run can be lost";
    }
    if (outcome_.status == 0 && outcome_.processor_time < kTooLittleToDraw) {
      return fmt::format(
          "nothing was recorded: {} exited after {}, with status 0, before it did any work; check its arguments, and "
          "that it does not hand over to a process that was already running",
          plan_.options.command[0], formatNs(outcome_.duration.count()));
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
          "it may have fallen back to llvmpipe on the CPU; check that it is a Vulkan or OpenGL program, and "
          "that no launch script chooses another driver or clears LD_PRELOAD";
    } else if (plan_.frames.first > 0) {
      advice = fmt::format("it may have ended before frame {}", plan_.frames.first);
    }
    return fmt::format("nothing was submitted to {} by {}: {}", plan_.gpu != nullptr ? "the virtual Radeon" : "a GPU",
                       plan_.options.command[0], advice);
  }

  const RecordPlan& plan_;
  Workspace& workspace_;
  int signals_;
  std::filesystem::path live_streams_ = workspace_.path() / "streams";
  std::filesystem::path streams_ = plan_.options.trigger != 0 ? workspace_.path() / "saved" : live_streams_;
  std::unique_ptr<Trigger> trigger_;
  Environment base_ = Environment::inherited();
  rscap::Info info_{.program = plan_.title, .api = usesRadeonsi() ? rscap::Api::kOpenGl : rscap::Api::kUnknown};
  std::optional<Helper> display_server_;
  std::string display_problem_;
  RunOutcome outcome_;
  std::filesystem::path counted_;  // the capture of the second run, if there is one
  bool counting_was_cut_ = false;
  std::vector<std::string> notes_;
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
