#include "app/recorder/injected/layer/batch_builder.h"

#include <algorithm>
#include <utility>

#include "capture_format/rscap/chunk.h"
#include "capture_format/rscap/codec.h"
#include "capture_format/rscap/hazards_codec.h"

namespace rollscope::layer {
namespace {

// A program that never closes its labels would otherwise nest them without end.
constexpr std::size_t kMaxLabelDepth = 32;

static_assert(Action::kDispatch == static_cast<int>(rscap::CommandKind::kDispatch) &&
              Action::kBarrier == static_cast<int>(rscap::CommandKind::kBarrier));

void followLabel(const Action& action, std::vector<rscap::StringId>& open) {
  if (action.kind == Action::kPushLabel) {
    open.push_back(action.id);
  } else if (action.kind == Action::kPopLabel && !open.empty()) {
    open.pop_back();
  }
}

template <typename T>
void dropIfAllZero(std::vector<T>& column) {
  if (std::all_of(column.begin(), column.end(), [](T value) { return value == 0; })) {
    column.clear();
  }
}

std::string_view familyName(VkQueueFlags flags) {
  if ((flags & VK_QUEUE_GRAPHICS_BIT) != 0) {
    return "Graphics queue";
  }
  return (flags & VK_QUEUE_COMPUTE_BIT) != 0 ? "Compute queue" : "Transfer queue";
}

}  // namespace

void BatchBuilder::skip(const Submission& submission) {
  for (const Execution& execution : submission.executions()) {
    for (const Action& action : execution.transcript->actions) {
      followLabel(action, submission.queue().command_labels);
    }
  }
}

void BatchBuilder::add(const Submission& submission, bool finished) {
  batch_.submits.push_back({.queue = idOf(submission.queue()),
                            .first_command = rowCount(),
                            .cpu_start_ns = submission.cpuStartNs(),
                            .cpu_end_ns = submission.cpuEndNs()});
  for (const Execution& execution : submission.executions()) {
    addExecution(submission, execution, finished);
  }
}

void BatchBuilder::addExecution(const Submission& submission, const Execution& execution, bool finished) {
  const std::uint32_t first_row = rowCount();
  const std::size_t index = addRange(rscap::RangeKind::kCommandBuffer, execution.name);
  Walk walk{submission, execution, finished, {submission.cpuStartNs(), nowNs()}, SpanTimer(batch_)};
  rendering_.beginExecution();
  addActions(walk, *execution.transcript, 0);
  rendering_.endExecution();

  rscap::Range& range = batch_.ranges[index];
  range.end_command = rowCount();
  range.start_ns = walk.timer.firstNs();
  range.end_ns = walk.timer.lastNs();
  rscap::Submit& submit = batch_.submits.back();
  submit.gpu_start_ns = submit.gpu_start_ns != 0 ? submit.gpu_start_ns : range.start_ns;
  submit.gpu_end_ns = std::max(submit.gpu_end_ns, range.end_ns);
  if (execution.hazards && finished) {
    hazards::Execution record = *execution.hazards;
    record.commands = execution.accesses->commands();
    record.checks = readChecks(*execution.accesses, execution.readback.get());
    warnOfUnchecked(record);
    batch_.extensions.emplace_back(hazards::encodeExecution(record)).first_command = first_row;
  }
}

void BatchBuilder::warnOfUnchecked(const hazards::Execution& record) {
  const auto warn = [&](const std::string& what, const std::string& reason) {
    if (const std::string text = what + " went unchecked: " + reason; warnings_.insert(text).second) {
      recorder::notifyLauncher(recorder::Notice::kWarning, text);
    }
  };
  if (!record.host.unwatched_reason.empty()) {
    warn("the host's accesses", record.host.unwatched_reason);
  }
  for (const hazards::KernelCheckResult& check : record.checks) {
    if (check.too_many_barriers) {
      warn("races within a workgroup", "it passed more barriers than the proof can count");
    }
    if (!check.unchecked_reason.empty()) {
      warn("a whole shader", check.unchecked_reason);
    }
    for (const hazards::Gap& gap : check.gaps) {
      warn(gap.what, gap.reason);
    }
  }
  for (const hazards::TracedShader& shader :
       std::span(record.commands.shaders).first(record.checks.empty() ? 0 : record.commands.shaders.size())) {
    if ((shader.summary.traits & (spirv::kUsesUntracedPointers | spirv::kIndexesLargeDescriptorArray)) != 0) {
      warn("some accesses", "they could not be traced to their descriptors");
    }
  }
}

void BatchBuilder::addActions(Walk& walk, const Transcript& transcript, std::size_t results_index) {
  static const auto* const kNoResults = new QueryResults;
  const std::vector<QueryResults>& all_results = walk.execution.results;
  const QueryResults& results =
      walk.finished && results_index < all_results.size() ? all_results[results_index] : *kNoResults;
  std::uint32_t stamps = 0;
  std::uint32_t counted = 0;
  for (const Action& action : transcript.actions) {
    switch (action.kind) {
      case Action::kDraw:
      case Action::kDispatch:
      case Action::kBarrier:
        addCommand(walk, action, transcript.pipelines[action.pipeline].get());
        if ((action.flags & rscap::kCounted) != 0 && results.has(QueryKind::kPrimitives, counted) &&
            results.has(QueryKind::kFragments, counted)) {
          batch_.commands.flags.back() |= rscap::kCounted;
          batch_.commands.primitives.back() = results.at(QueryKind::kPrimitives, counted);
          batch_.commands.fragments.back() = results.at(QueryKind::kFragments, counted++);
        }
        break;
      case Action::kTransfer:
        walk.timer.addTransfer(addRange(rscap::RangeKind::kTransfer, nameOf(action.call)));
        batch_.ranges.back().tag = action.tag;
        break;
      case Action::kStamp:
        if (results.has(QueryKind::kTimestamp, stamps)) {
          addStamp(walk, results.at(QueryKind::kTimestamp, stamps++));
        }
        break;
      case Action::kBeginPass:
        walk.open_pass = addRange(rscap::RangeKind::kRenderPass, nameOf(action.call));
        walk.timer.openRange(*walk.open_pass);
        break;
      case Action::kTargets:
      case Action::kDependency:
      case Action::kPicture:
        rendering_.add(action, transcript, results.snapshots);
        break;
      case Action::kEndPass:
        rendering_.add(action, transcript, {});
        if (const auto pass = std::exchange(walk.open_pass, std::nullopt)) {
          batch_.ranges[*pass].end_command = rowCount();
          walk.timer.closeRange(*pass);
        }
        break;
      case Action::kPushLabel:
      case Action::kPopLabel:
        followLabel(action, walk.submission.queue().command_labels);
        walk.label.reset();
        break;
      case Action::kSecondary:
        addActions(walk, *transcript.secondaries[action.id], results_index == 0 ? 1 + action.id : all_results.size());
        break;
    }
  }
}

void BatchBuilder::addCommand(Walk& walk, const Action& action, Pipeline* pipeline) {
  const std::uint32_t row = rowCount();
  rscap::Commands& commands = batch_.commands;
  commands.kind.push_back(static_cast<rscap::CommandKind>(action.kind));
  commands.flags.push_back((action.flags & ~rscap::kCounted) | rscap::kUntimed);
  commands.name.push_back(nameOf(action.call));
  commands.label.push_back(currentLabel(walk));
  commands.pipeline.push_back(idOf(pipeline));
  commands.calls.push_back(action.id);
  commands.size_x.push_back(action.size[0]);
  commands.size_y.push_back(action.size[1]);
  commands.size_z.push_back(action.size[2]);
  commands.tag.push_back(action.tag);
  commands.start_ns.push_back(0);
  commands.duration_ns.push_back(0);
  commands.primitives.push_back(0);
  commands.fragments.push_back(0);
  walk.timer.addCommand(row);
}

void BatchBuilder::addStamp(Walk& walk, std::uint64_t ticks) {
  const Queue& queue = walk.submission.queue();
  const std::uint32_t valid_bits = queue.properties().timestampValidBits;
  if (walk.clock == nullptr) {
    walk.clock = &queue.device().clockFor(ticks, valid_bits, walk.window);
  }
  walk.timer.addStamp(walk.clock->toCpuNs(ticks, valid_bits, walk.window));
}

std::size_t BatchBuilder::addRange(rscap::RangeKind kind, rscap::StringId name) {
  batch_.ranges.push_back({.kind = kind, .name = name, .first_command = rowCount(), .end_command = rowCount()});
  return batch_.ranges.size() - 1;
}

rscap::LabelId BatchBuilder::currentLabel(Walk& walk) {
  if (!walk.label) {
    rscap::LabelId label = 0;
    for (const auto* names : {&walk.submission.labels(), &std::as_const(walk.submission.queue().command_labels)}) {
      for (const rscap::StringId name : std::span(*names).last(std::min(names->size(), kMaxLabelDepth))) {
        label = name != 0 ? tables_.label(label, name) : label;
      }
    }
    walk.label = label;
  }
  return *walk.label;
}

rscap::StringId BatchBuilder::nameOf(Call call) {
  rscap::StringId& id = call_names_[static_cast<std::size_t>(call)];
  if (id == 0) {
    id = tables_.string(callName(call));
  }
  return id;
}

rscap::PipelineId BatchBuilder::idOf(Pipeline* pipeline) {
  if (pipeline == nullptr) {
    return 0;
  }
  if (const rscap::StringId name = pipeline->name; pipeline->id == 0 || pipeline->record.name != name) {
    pipeline->record.name = name;
    if (const auto& compiled = pipeline->compiled; compiled && !compiled->payload.empty()) {
      pipeline->record.compiled = rscap::payloadChecksum(compiled->payload);
      if (stored_shaders_.insert(pipeline->record.compiled).second) {
        new_shaders_.push_back(*compiled);
      }
    }
    pipeline->id = tables_.pipeline(pipeline->record);
    if (const auto code = std::exchange(pipeline->unstored_code, nullptr);
        code && stored_shaders_.insert(code->hash).second) {
      new_shaders_.push_back(rscap::makeExtension(hazards::Spirv{code->words}));
    }
  }
  return pipeline->id;
}

rscap::QueueId BatchBuilder::idOf(Queue& queue) {
  if (queue.id == 0) {
    const rscap::StringId name = queue.name;
    queue.id = tables_.queue(
        {name != 0 ? name : tables_.string(familyName(queue.properties().queueFlags)), queue.family(), queue.index()});
  }
  return queue.id;
}

rscap::Batch BatchBuilder::take(std::uint32_t frame) {
  rscap::Batch batch = std::exchange(batch_, {});
  batch.frame = frame;
  rscap::Commands& commands = batch.commands;
  dropIfAllZero(commands.calls);
  dropIfAllZero(commands.tag);
  dropIfAllZero(commands.start_ns);
  commands.duration_ns.resize(commands.start_ns.size());
  for (std::uint16_t& flags : std::span(commands.flags).first(commands.start_ns.empty() ? commands.size() : 0)) {
    flags &= ~rscap::kUntimed;
  }
  if (std::none_of(commands.flags.begin(), commands.flags.end(), [](auto flags) { return flags & rscap::kCounted; })) {
    commands.primitives.clear();
    commands.fragments.clear();
  }
  for (rscap::Range& range : batch.ranges) {
    range.start_ns = range.end_ns != 0 ? range.start_ns : 0;
  }
  return batch;
}

}  // namespace rollscope::layer
