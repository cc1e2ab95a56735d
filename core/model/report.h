// All that the analyses say of a capture.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/model/capture.h"
#include "core/model/rule.h"

namespace rollscope {

namespace isa {
class Program;
struct Timing;
}  // namespace isa

// Empty where the capture cannot tell.
using Count = std::optional<std::uint64_t>;

struct Counts {
  Count frames, submits, draws, dispatches, barriers, rolls, redundant_rolls, rolls_after_idle, waves;

  // Calls visit(JSON key, words, member pointer) for each.
  static void forEach(auto&& visit) {
    visit("frames", "Frames", &Counts::frames);
    visit("submits", "Submits", &Counts::submits);
    visit("draws", "Draws", &Counts::draws);
    visit("dispatches", "Dispatches", &Counts::dispatches);
    visit("barriers", "Barriers", &Counts::barriers);
    visit("rolls", "Context rolls", &Counts::rolls);
    visit("redundant_rolls", "Redundant rolls", &Counts::redundant_rolls);
    visit("rolls_after_idle", "Rolls after idle", &Counts::rolls_after_idle);
    visit("waves", "Waves", &Counts::waves);
  }
};

enum class Verdict : std::uint8_t { kOk, kAtRisk, kStarved };

// "ok", "at_risk" or "starved".
std::string_view verdictName(Verdict verdict);

struct FrameCounts {
  std::uint32_t frame = 0;
  EventIndex first_event = 0;
  std::uint64_t events = 0;
  std::uint64_t draws = 0;
  std::uint64_t dispatches = 0;
  std::uint64_t rolls = 0;
  std::uint64_t redundant_rolls = 0;
  std::int64_t measured_ns = 0;  // first start to last end on the GPU; 0 if nothing was timed
};

struct FrameSummary : FrameCounts {
  RunTotals light;
  RunTotals heavy;
  Verdict verdict = Verdict::kOk;
};

struct Contexts {
  Basis basis = Basis::kModelled;
  std::uint32_t usable = 0;
  std::array<std::uint64_t, kContextBanks> draws{};
};

struct Starvation {
  Verdict verdict = Verdict::kOk;  // of the worst frame
  std::size_t worst_frame = 0;     // an index into Report::frames
  std::uint64_t frames_with_verdict = 0;
  Clock clock;
  RunTotals light;  // sums over the frames
  RunTotals heavy;
  std::uint64_t counted_draws = 0;  // those whose work was counted on a GPU
  std::string headline;             // the verdict in plain words, with the time at stake
  std::string explanation;
};

// One API state's part in the rolls. The first four counts are RGP's.
struct Cause {
  StateId state = 0;
  std::uint64_t rolls = 0;             // it was written
  std::uint64_t redundant = 0;         // of those, it kept its value
  std::uint64_t wholly_redundant = 0;  // of those, so did everything else
  std::uint64_t sole_cause = 0;        // it alone changed
  double blamed_rolls = 0;             // each roll is shared among its ChangeSet::blamedStates()
  double lost_cycles = 0;              // and so is the light run's loss
  std::vector<std::string> registers;
  std::optional<std::string>
      call;              // the one that most often set it; empty for the driver, and absent if calls are unknown
  std::string api_call;  // the same in the program's own API; empty if it made none, or that is unknown
};

// Something that the program keeps doing: the rolls that are blamed on the same states, made in the same way.
struct Habit {
  std::string words;  // "pipelines A and B alternate", "depth bias is set again, unchanged"
  StateMask states = 0;
  bool redundant = false;
  std::vector<std::string> pipelines;  // the two that alternate, or none
  std::vector<std::string> calls;      // that the program made to that end; none if they are unknown
  std::vector<std::string> api_calls;  // the same in its own API
  std::string label;                   // the innermost that holds all its rolls
  std::uint64_t rolls = 0;
  double lost_cycles = 0;  // in the light run
  EventIndex first_event = 0;
};

// The rolls of the draws under one label, or with one pipeline.
struct GroupCause {
  std::uint32_t id = 0;
  std::string name;
  std::uint64_t draws = 0;
  std::uint64_t rolls = 0;
  std::uint64_t redundant = 0;
  double lost_cycles = 0;
  StateMask states = 0;  // those most to blame
};

struct RegisterCount {
  std::string name;
  std::uint64_t rolls = 0;
};

// What would remain after a change to the program.
struct WhatIf {
  std::uint64_t rolls = 0;
  RunTotals light;
  RunTotals heavy;
  std::vector<std::string> advice;  // the largest saving first
};

// The time that the draws and dispatches of one label or pipeline took.
struct GroupTime {
  std::string name;
  std::uint64_t events = 0;
  double total_ns = 0;
  bool shared = false;  // some were timed together with other work
  bool is_kernel = false;
};

// The longest first.
struct GroupTimes {
  std::vector<GroupTime> labels;
  std::vector<GroupTime> pipelines;
};

// A stage of a pipeline or, where packets name no pipeline, a shader at an address.
struct ShaderUse {
  std::string pipeline;
  bool named = false;  // `pipeline` would be the same in another run
  ShaderStage stage = ShaderStage::kVertex;
  std::optional<BoundShader> bound;                // from packets
  std::shared_ptr<const CompiledShader> compiled;  // from the driver; may be null
  std::shared_ptr<const isa::Program> program;     // from a trace's code object; may be null
  Count waves_per_simd;
  std::string_view limit;  // of those: "slots", "vgprs", "sgprs" or "lds"
  std::uint64_t uses = 0;  // draws or dispatches
  double workgroups = 0;   // in those whose size is known
  EventIndex first_event = 0;

  Count vgprs() const { return bound ? Count(bound->vgprs) : fromDriver(&CompiledShader::vgprs); }
  bool hasIsa() const { return program || (compiled && !compiled->isa.empty()); }
  Count instructions() const { return fromDriver(&CompiledShader::instructions); }
  Count fromDriver(Count CompiledShader::*figure) const { return compiled ? *compiled.*figure : std::nullopt; }
};

// What a frame's passes each take of it, in their order.
struct FrameByPass {
  struct Part {
    std::uint32_t pass = 0;
    std::string name;  // its label, or else its targets
    EventIndex first_event = 0;
    std::int64_t amount = 0;
  };
  std::uint32_t frame = 0;
  std::optional<Basis> time_basis;  // of amounts that are nanoseconds; where times cannot be told, they are draws
  std::vector<Part> parts;
};

struct Report {
  std::string scope;   // in words; empty for the whole capture
  rscap::Info source;  // its `gpu` is the one that was modelled
  Counts counts;
  std::vector<FrameSummary> frames;
  std::optional<Contexts> contexts;
  std::optional<Starvation> starvation;
  std::string no_verdict_reason;      // a sentence, when there is no `starvation`
  std::vector<Habit> habits;          // the costliest first
  std::vector<Cause> causes;          // likewise
  std::vector<GroupCause> labels;     // likewise
  std::vector<GroupCause> pipelines;  // likewise
  std::vector<RegisterCount> top_changed_registers;
  std::vector<RegisterCount> top_written_registers;
  std::optional<WhatIf> drop_redundant;
  std::optional<WhatIf> sort_by_state;
  FrameByPass longest_frame;
  std::vector<ShaderUse> shaders;            // in order of first use; the driver's own are left out
  std::uint64_t events_without_shaders = 0;  // draws and dispatches whose shaders' registers are unknown

  GroupTimes measured_times;
  GroupTimes modelled_times;                              // in the light run
  bool instrumented = false;                              // shaders were, so measured times say nothing of the program
  std::uint64_t draws_without_state = 0;                  // whose rolls are unknown, and in no count
  std::shared_ptr<const isa::Timing> instruction_timing;  // null without a thread trace
  std::vector<Finding> findings;                          // the gravest first
  Fact::Group sections;                                   // more top-level keys for the report

  std::vector<RuleStatus> rules;  // every rule, found or not
  bool complete = true;           // the capture is

  const Finding* find(std::string_view id) const;
  const RuleStatus& statusOf(const Rule& rule) const;
  // A rule is unchecked until its pass says otherwise.
  void setCoverage(const Rule& rule, Coverage coverage, std::string reason = {});
  // By name; none if there is no roll to save.
  std::vector<std::pair<const char*, const WhatIf*>> whatIfs() const;
  // The mean over the capture; unknown if its rolls are.
  std::optional<double> drawsPerContext() const;
};

// One analysis, folded over a capture's blocks. Blocks come in order and may be gone after add().
class Pass {
 public:
  virtual ~Pass() = default;

  // Those that it judges.
  virtual std::vector<const Rule*> rules() const { return {}; }
  // Count only the events that the block counts().
  virtual void add(const Capture& capture, const Block& block) = 0;

  // May be called more than once, with more blocks in between. Passes finish in the order of
  // core/analysis/analyzer.cpp, and may read, but never change, what earlier ones wrote.
  virtual void finish(const Capture& capture, Report& report) const = 0;
};

}  // namespace rollscope
