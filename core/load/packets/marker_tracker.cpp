#include "core/load/packets/marker_tracker.h"

#include <fmt/format.h>

#include "capture_format/sqtt/markers/names.h"

namespace rollscope {

void MarkerTracker::feed(std::uint32_t word, Block& block) {
  if (const auto marker = parser_.feed(word)) {
    active_ = true;
    std::visit([&](const auto& alternative) { this->take(alternative, block); }, *marker);
  }
}

void MarkerTracker::describeLast(Block& block) {
  if (!active_) {
    return;
  }
  rscap::Commands& events = block.events;
  for (auto* column : {&events.label, &events.pipeline, &events.calls}) {
    column->resize(events.size());
  }
  events.label.back() = labels_.empty() ? 0 : labels_.back();
  StringId name = barrier_name_;
  if (events.kind.back() != EventKind::kBarrier) {
    events.pipeline.back() = events.kind.back() == EventKind::kDraw ? graphics_pipeline_ : compute_pipeline_;
    name = event_name_ != 0 ? event_name_ : call_name_;
    barrier_name_ = 0;
  }
  if (events.kind.back() == EventKind::kDraw) {
    events.calls.back() = tables_.string(calls_);
    calls_.clear();
  }
  if (name != 0) {
    events.name.back() = name;
  }
}

void MarkerTracker::closeBlock(Block& block) {
  for (auto* column : {&block.events.label, &block.events.pipeline, &block.events.calls}) {
    column->resize(active_ ? block.size() : 0);
  }
  addOpenRange(block);
  if (command_buffer_) {
    command_buffer_->first_command = 0;
  }
}

void MarkerTracker::addOpenRange(Block& block) {
  if (command_buffer_ && command_buffer_->first_command < block.size()) {
    command_buffer_->end_command = block.size();
    block.ranges.push_back(*command_buffer_);
  }
}

void MarkerTracker::take(const markers::Event& event, Block& /*block*/) {
  event_name_ = event.type == markers::kInternalEvent ? 0 : tables_.string(markers::eventName(event.type));
}

void MarkerTracker::take(const markers::CommandBufferStart& start, Block& block) {
  addOpenRange(block);
  command_buffer_ = {.name = tables_.string(fmt::format("Command buffer {}", start.command_buffer)),
                     .first_command = static_cast<std::uint32_t>(block.size())};
}

void MarkerTracker::take(const markers::CommandBufferEnd& /*end*/, Block& block) {
  addOpenRange(block);
  command_buffer_.reset();
  event_name_ = call_name_ = 0;
}

void MarkerTracker::take(const markers::BarrierStart& barrier, Block& /*block*/) {
  barrier_name_ = tables_.string(markers::barrierName(barrier.reason));
}

void MarkerTracker::take(const markers::Label& label, Block& /*block*/) {
  if (label.action == markers::Label::Action::kPush) {
    labels_.push_back(tables_.label(labels_.empty() ? 0 : labels_.back(), tables_.string(label.text)));
  } else if (label.action == markers::Label::Action::kPop && !labels_.empty()) {
    labels_.pop_back();
  }
}

void MarkerTracker::take(const markers::ApiCall& call, Block& /*block*/) {
  const std::string_view name = markers::apiCallName(call.call);
  call_name_ = call.exit ? 0 : tables_.string(name);
  event_name_ = call.exit ? 0 : event_name_;
  if (!call.exit && markers::setsState(call.call) &&
      (calls_ + '\n').find(std::string(name) + '\n') == std::string::npos) {
    calls_.append(calls_.empty() ? "" : "\n").append(name);
  }
}

void MarkerTracker::take(const markers::PipelineBind& bind, Block& /*block*/) {
  PipelineId& id = (*pipelines_)[bind.hash];
  if (id == 0) {
    id = tables_.pipeline({.hash = bind.hash, .compute = bind.compute});
  }
  (bind.compute ? compute_pipeline_ : graphics_pipeline_) = id;
}

}  // namespace rollscope
