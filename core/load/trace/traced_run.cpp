#include "core/load/trace/traced_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <thread>

#include "capture_format/support/text.h"
#include "core/base/cores.h"
#include "core/base/memory.h"
#include "core/load/trace/parallel.h"

namespace rollscope::trace {
namespace {

struct StreamJob {
  Bytes bytes;
  sqtt::StreamHint hint;
  std::string place;  // for notes
  std::string run;    // streams with equal, non-empty runs were traced together
  std::optional<std::uint32_t> shader_engine;
  Result<sqtt::EngineTrace> result;
  bool raw = false;  // no container states its size
};

// A raw stream does not name its engine, but "gemm_se2.att" and ROCm's "7_shader_engine_2_1.att" do.
void readEngineFromName(std::string_view file_name, StreamJob& job) {
  const std::string name = "_" + lowerCase(file_name);
  for (const std::string_view tag : {"shader_engine_", "_se", "-se", ".se", " se"}) {
    for (std::size_t at = name.find(tag); at != std::string::npos; at = name.find(tag, at + 1)) {
      const std::size_t first = at + tag.size();
      const std::size_t end = std::min(name.find_first_not_of("0123456789", first), name.size());
      if (const auto number = parseInteger<std::uint8_t>(std::string_view(name).substr(first, end - first))) {
        job.shader_engine = *number;
        job.run = name.substr(0, first) + "*" + name.substr(end);
      }
    }
  }
}

// Every engine of a run sees the same commands, which groups files whose names tell nothing.
std::string commandDigest(const sqtt::EngineTrace& stream) {
  std::uint64_t digest = 0;
  for (const sqtt::Token& token : stream.tokens) {
    if (token.isMarkerWord() || token.kind == sqtt::Token::Kind::kDraw || token.kind == sqtt::Token::Kind::kDispatch) {
      digest = digest * 1'000'003 + token.value + 1;
    }
  }
  return std::to_string(digest);
}

void noteAnomalies(const StreamJob& job, std::vector<rscap::Note>& notes) {
  const auto note = [&](const sqtt::Anomaly& anomaly, bool damage, std::string_view what) {
    if (anomaly.count != 0) {
      notes.push_back({damage, fmt::format("{}: {} ({}, first at byte {} of the stream)", job.place, what,
                                           countOf(anomaly.count, "time"), anomaly.first_offset)});
    }
  };
  note(job.result->lost_packets, true, "the GPU dropped trace packets, so waves and commands may be missing");
  note(job.result->bad_tokens, true, "bytes that are no token were skipped");
  note(job.result->rough_joins, false, "joined captures meet inside a token, so the time between them means nothing");
}

// The hardware writes blocks of 32 bytes, and the tools that trace kernels let them finish.
void noteEarlyEnd(const StreamJob& job, std::vector<rscap::Note>& notes) {
  const sqtt::EngineTrace& stream = *job.result;
  const std::size_t header_bytes = stream.generation == sqtt::Generation::kGfx9 ? 8 : 0;
  if (job.bytes.size() % 32 != header_bytes) {
    notes.push_back({true, fmt::format("{} is cut short at byte {}, inside a block", job.place, job.bytes.size())});
  } else if (stream.running_at_end > 0) {
    const bool draws = std::any_of(stream.tokens.begin(), stream.tokens.end(),
                                   [](const sqtt::Token& token) { return token.kind == sqtt::Token::Kind::kDraw; });
    notes.push_back(
        {!draws, fmt::format("{} ends with {} running, so it {} cut short or its buffer was full", job.place,
                             countOf(stream.running_at_end, "wave"), draws ? "may have been" : "was")});
  }
}

// Without a device description, the units that ran a wave are all that is known.
std::uint32_t waveSlots(const sqtt::EngineTrace& stream, const std::optional<rgp::Device>& device) {
  constexpr std::uint32_t kMostSlots = 1 << 13;
  if (device) {
    const double stated = static_cast<double>(device->cus_per_engine) * device->simds_per_cu * device->slots_per_simd;
    if (stated > 0 && stated <= kMostSlots) {
      return static_cast<std::uint32_t>(stated);
    }
  }
  constexpr std::uint32_t kSimdsPerUnit = 4;
  const std::uint32_t least_slots = stream.generation == sqtt::Generation::kGfx9 ? 8 : 16;
  return stream.units_used * kSimdsPerUnit * std::max(stream.slots_used, least_slots);
}

void decodeStreams(std::deque<StreamJob>& jobs, const OnProgress& on_progress) {
  double total_bytes = 1;
  for (const StreamJob& job : jobs) {
    total_bytes += static_cast<double>(job.bytes.size());
  }
  std::atomic<std::uint64_t> done_bytes = 0;
  std::atomic<bool> wanted = true;
  const auto proceed = [&, caller = std::this_thread::get_id()] {
    if (std::this_thread::get_id() == caller && !on_progress(static_cast<double>(done_bytes) / total_bytes)) {
      wanted = false;
    }
    return wanted.load();
  };
  const auto decode = [&](std::size_t i) {
    auto step = [&, mark = platform::ReadMark(jobs[i].bytes), offset = std::size_t{0}]() mutable {
      mark.reach(offset += sqtt::kProgressStepBytes);
      done_bytes += sqtt::kProgressStepBytes;
      return proceed();
    };
    const sqtt::DecodeHooks hooks{platform::adviseHugePages, step, platform::usableCores() > 1};
    jobs[i].result = proceed() ? sqtt::decodeStream(jobs[i].bytes, jobs[i].hint, hooks) : fail("it was cancelled");
    done_bytes += jobs[i].bytes.size() % sqtt::kProgressStepBytes;
  };
  forEachInParallel(jobs.size(), decode, proceed);
}

class RunSet {
 public:
  explicit RunSet(std::vector<rscap::Note>& notes) : notes_(notes) {}

  // With one file, the caller names it.
  void open(const TraceFile& file, bool name_it) {
    const std::string prefix = name_it ? file.name + ": " : "";
    if (!rgp::looksLikeProfile(file.bytes)) {
      readEngineFromName(file.name,
                         jobs_.emplace_back(StreamJob{
                             .bytes = file.bytes, .place = name_it ? file.name : "the thread trace", .raw = true}));
      return;
    }
    auto profile = rgp::readProfile(file.bytes);
    if (!profile) {
      notes_.push_back({true, prefix + profile.error().message});
      return;
    }
    for (const std::string& text : profile->damage) {
      notes_.push_back({true, prefix + text});
    }
    for (const std::string& text : profile->notes) {
      notes_.push_back({false, prefix + text});
    }
    const std::string run = "/" + std::to_string(profiles_.size());
    for (const rgp::Stream& stream : profile->streams) {
      jobs_.push_back(
          {stream.tokens, rgp::hintFor(*profile, stream), prefix + stream.place, run, stream.shader_engine});
    }
    noteMissingEngines(*profile, prefix);
    profiles_.emplace(run, std::move(*profile));
  }

  std::vector<TracedRun> decode(bool has_code, const OnProgress& on_progress) {
    for (StreamJob& job : jobs_) {
      job.hint.keep_steps |= has_code;
    }
    decodeStreams(jobs_, on_progress);
    std::vector<TracedRun> runs;
    std::map<std::string, std::size_t> index_of_run;
    for (StreamJob& job : jobs_) {
      if (!job.result) {
        notes_.push_back({true, job.place + " cannot be decoded: " + job.result.error().message});
        continue;
      }
      noteAnomalies(job, notes_);
      if (job.raw) {
        noteEarlyEnd(job, notes_);
      }
      const std::string run = job.run.empty() && jobs_.size() > 1 ? commandDigest(*job.result) : job.run;
      const auto [entry, added] = index_of_run.emplace(run, runs.size());
      if (added) {
        runs.push_back({std::move(profiles_[run])});
      }
      TracedRun& traced = runs[entry->second];
      traced.engines.push_back({.shader_engine = job.shader_engine.value_or(traced.engines.size()),
                                .wave_slots = waveSlots(*job.result, traced.profile.device),
                                .stream = std::move(*job.result)});
    }
    return runs;
  }

 private:
  // Not damage, since a driver may be told to trace only some.
  void noteMissingEngines(const rgp::Profile& profile, const std::string& prefix) {
    if (profile.device && !profile.streams.empty() && profile.streams.size() < profile.device->working_engines) {
      notes_.push_back(
          {false, fmt::format("{}the file holds {} of the GPU's {} shader engines; the others' waves are not counted",
                              prefix, profile.streams.size(), profile.device->working_engines)});
    }
  }

  std::vector<rscap::Note>& notes_;
  std::deque<StreamJob> jobs_;
  std::map<std::string, rgp::Profile> profiles_;
};

}  // namespace

Result<std::vector<TracedRun>> decodeRuns(std::span<const TraceFile> files, bool has_code,
                                          std::vector<rscap::Note>& notes, const OnProgress& on_progress) {
  RunSet set(notes);
  for (const TraceFile& file : files) {
    set.open(file, files.size() > 1);
  }
  std::vector<TracedRun> runs = set.decode(has_code, on_progress);
  if (runs.empty()) {
    const auto cause = std::find_if(notes.begin(), notes.end(), [](const rscap::Note& note) { return note.damage; });
    return fail(cause == notes.end() ? "it holds no thread trace" : cause->text);
  }
  return runs;
}

}  // namespace rollscope::trace
