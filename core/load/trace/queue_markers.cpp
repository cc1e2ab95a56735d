#include "core/load/trace/queue_markers.h"

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/sqtt/markers/names.h"
#include "capture_format/sqtt/markers/rocm.h"

namespace rollscope::trace {
namespace {

constexpr std::size_t kMaxLabelDepth = 64;
constexpr std::size_t kMaxCalls = 64;

constexpr std::uint16_t kNumIndices = 0xC24C;
constexpr std::uint16_t kNumInstances = 0xC24D;
constexpr std::uint16_t kThreadTraceUserdata7 = 0xC347;
constexpr std::uint32_t kDrawSizeMark = 0xF;
constexpr std::size_t kComputeDimX = 1;
constexpr std::size_t kComputeThreadsX = 7;
constexpr std::size_t kComputeProgramLow = 12;
constexpr std::size_t kComputeProgramHigh = 13;

bool isDirect3d(rgp::Api api) {
  return api == rgp::Api::kDirect3D9 || api == rgp::Api::kDirect3D11 || api == rgp::Api::kDirect3D12;
}

std::string nameOr(const std::map<std::uint64_t, std::string>& names, std::uint64_t key, const std::string& fallback) {
  const auto found = names.find(key);
  return found == names.end() || found->second.empty() ? fallback : found->second;
}

}  // namespace

Vocabulary::Vocabulary(const rgp::Profile& profile, rscap::TableBuilder& tables, KnownPipelines& known)
    : api_(profile.api), tables_(tables), known_(known) {
  for (const rgp::Pipeline& pipeline : profile.pipelines) {
    pipeline_names_[pipeline.api_hash] = pipeline.name;
  }
  for (const rgp::Kernel& kernel : profile.kernels) {
    kernel_names_[kernel.entry_address] = kernel.name;
  }
}

std::string Vocabulary::eventName(bool dispatch, std::optional<std::uint32_t> type, std::uint64_t entry_address) const {
  const std::string plain = dispatch ? nameOr(kernel_names_, entry_address, "Dispatch") : "Draw";
  if (type && isDirect3d(api_)) {
    return fmt::format("{} (event type {})", plain, *type);
  }
  // Compute runtimes leave the type at 0, which would name a draw.
  const bool named =
      type && api_ == rgp::Api::kVulkan && !(dispatch && *type == 0) && !markers::eventName(*type).empty();
  return named ? std::string(markers::eventName(*type)) : plain;
}

std::string Vocabulary::callName(std::uint32_t call) const {
  if (api_ != rgp::Api::kVulkan) {
    return fmt::format("API call {}", call);
  }
  return std::string(markers::setsState(call) ? markers::apiCallName(call) : "");
}

std::string Vocabulary::barrierName(std::uint32_t reason) const {
  const std::string_view name = api_ == rgp::Api::kVulkan ? markers::barrierName(reason) : "";
  return std::string(name.empty() ? "Barrier" : name);
}

rscap::PipelineId Vocabulary::pipeline(rscap::Pipeline pipeline, std::uint64_t entry_address) {
  if (pipeline.hash == 0 && entry_address == 0) {
    return 0;
  }
  rscap::PipelineId& id = pipelines_[{pipeline.hash, entry_address, pipeline.compute, pipeline.group_x,
                                      pipeline.group_y, pipeline.group_z}];
  if (id == 0) {
    const std::string by_address = pipeline.hash == 0 ? fmt::format("Kernel at {:#x}", entry_address) : "";
    pipeline.name =
        tables_.string(nameOr(pipeline_names_, pipeline.hash, nameOr(kernel_names_, entry_address, by_address)));
    rscap::PipelineId& known = known_[{pipeline.name, pipeline.hash, entry_address, pipeline.compute, pipeline.group_x,
                                       pipeline.group_y, pipeline.group_z}];
    id = known = known != 0 ? known : tables_.pipeline(pipeline);
  }
  return id;
}

std::optional<markers::Marker> QueueMarkers::addMarkerWord(std::uint32_t word) {
  foreign_protocol_ |= word == markers::kRocmAnnouncement && !parser_.insideMarker();
  auto marker = in_step_ && !foreign_protocol_ ? parser_.feed(word) : std::nullopt;
  if (marker) {
    apply(*marker);
  }
  return marker;
}

void QueueMarkers::apply(const markers::Marker& marker) {
  if (const auto* event = std::get_if<markers::Event>(&marker)) {
    event_ = *event;
  } else if (const auto* label = std::get_if<markers::Label>(&marker)) {
    applyLabel(*label);
  } else if (const auto* bind = std::get_if<markers::PipelineBind>(&marker)) {
    (bind->compute ? compute_pipeline_ : graphics_pipeline_) = bind->hash;
  } else if (const auto* call = std::get_if<markers::ApiCall>(&marker)) {
    if (call->exit) {
      event_.reset();
    } else if (calls_.size() < kMaxCalls && std::find(calls_.begin(), calls_.end(), call->call) == calls_.end()) {
      calls_.push_back(call->call);
    }
  } else if (std::holds_alternative<markers::CommandBufferEnd>(marker)) {
    event_.reset();
  } else if (std::holds_alternative<markers::Unknown>(marker)) {
    loseStep();
  }
}

// Pushes and pops need not balance.
void QueueMarkers::applyLabel(const markers::Label& marker) {
  rscap::TableBuilder& tables = vocabulary_.tables();
  if (marker.action == markers::Label::Action::kPush) {
    if (labels_.size() < kMaxLabelDepth) {
      labels_.push_back(tables.label(label(), tables.string(marker.text)));
    } else {
      ++ignored_labels_;
    }
  } else if (marker.action == markers::Label::Action::kPop) {
    if (ignored_labels_ > 0) {
      --ignored_labels_;
    } else if (!labels_.empty()) {
      labels_.pop_back();
    }
  }
}

void QueueMarkers::addWrite(const sqtt::Token& write) {
  if (write.kind == sqtt::Token::Kind::kComputeWrite) {
    if (write.index < compute_registers_.size()) {
      compute_registers_[write.index] = write.value;
    }
  } else if (write.index == kNumIndices) {
    vertices_ = write.value;
  } else if (write.index == kNumInstances) {
    instances_ = write.value;
  } else if (write.index == kThreadTraceUserdata7) {
    // On gfx12 the driver states a direct draw's size in two writes: a mark with the instances, then the count.
    if (const auto instances = std::exchange(stated_instances_, std::nullopt)) {
      stated_size_ = {write.value, *instances, 1};
    } else if (bitsOf(write.value, 3, 0) == kDrawSizeMark) {
      stated_instances_ = write.value >> 4;
    }
  }
}

void QueueMarkers::loseStep() {
  parser_.reset();
  event_.reset();
  stated_instances_.reset();
  in_step_ = false;
}

void QueueMarkers::regainStep() {
  parser_.reset();
  in_step_ = true;
}

Description QueueMarkers::describeDraw() {
  std::string calls;
  for (const std::uint32_t call : std::exchange(calls_, {})) {
    const std::string name = vocabulary_.callName(call);
    calls += calls.empty() || name.empty() ? name : "\n" + name;
  }
  auto size = std::exchange(stated_size_, std::nullopt);
  if (!size && vertices_) {
    size = {*vertices_, instances_, 1};
  }
  rscap::TableBuilder& tables = vocabulary_.tables();
  return {.name = tables.string(vocabulary_.eventName(false, event_ ? std::optional(event_->type) : std::nullopt, 0)),
          .label = label(),
          .pipeline = vocabulary_.pipeline({.hash = graphics_pipeline_}, 0),
          .calls = tables.string(calls),
          .size = size,
          .api_hash = graphics_pipeline_};
}

Description QueueMarkers::describeDispatch() {
  const auto& registers = compute_registers_;
  const std::uint64_t entry =
      bitsOf((std::uint64_t{registers[kComputeProgramHigh]} << 32 | registers[kComputeProgramLow]) << 8, 47, 0);
  const auto threads = [&](std::size_t axis) { return registers[kComputeThreadsX + axis] & 0xFFFF; };
  Description description{
      .name = vocabulary_.tables().string(
          vocabulary_.eventName(true, event_ ? std::optional(event_->type) : std::nullopt, entry)),
      .label = label(),
      .pipeline = vocabulary_.pipeline({0, compute_pipeline_, true, threads(0), threads(1), threads(2)}, entry),
      .size = event_ ? std::exchange(event_->groups, std::nullopt) : std::nullopt,
      .entry_address = entry,
      .api_hash = compute_pipeline_};
  if (!description.size && registers[kComputeDimX] != 0) {
    description.size = {registers[kComputeDimX], registers[kComputeDimX + 1], registers[kComputeDimX + 2]};
  }
  return description;
}

Description QueueMarkers::describeBarrier(std::string_view name) {
  return {.name = vocabulary_.tables().string(name), .label = label()};
}

}  // namespace rollscope::trace
