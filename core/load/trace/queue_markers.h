// Names a trace's commands from the driver's markers and registers.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/sqtt/markers/parser.h"
#include "core/load/trace/command_log.h"

namespace rollscope::trace {

// Names for the numbers in a run's markers and registers.
class Vocabulary {
 public:
  Vocabulary(const rgp::Profile& profile, rscap::TableBuilder& tables, KnownPipelines& known);

  rscap::TableBuilder& tables() { return tables_; }
  std::string eventName(bool dispatch, std::optional<std::uint32_t> type, std::uint64_t entry_address) const;
  std::string callName(std::uint32_t call) const;  // empty unless it may set state
  std::string barrierName(std::uint32_t reason) const;

  // Unnamed as yet. Without a bind marker, a kernel is known by its address.
  rscap::PipelineId pipeline(rscap::Pipeline pipeline, std::uint64_t entry_address);

 private:
  using PipelineKey = std::array<std::uint64_t, 6>;

  rgp::Api api_;
  rscap::TableBuilder& tables_;
  KnownPipelines& known_;
  std::map<std::uint64_t, std::string> pipeline_names_;
  std::map<std::uint64_t, std::string> kernel_names_;
  std::map<PipelineKey, rscap::PipelineId> pipelines_;
};

// Follows one queue's markers and registers, to describe each command that it launches. A marker may
// stand for many hardware draws or for none, and a draw may have no marker.
class QueueMarkers {
 public:
  explicit QueueMarkers(Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  // Gives back the markers that it completes, for the caller to act on barriers and command buffers.
  std::optional<markers::Marker> addMarkerWord(std::uint32_t word);
  void addWrite(const sqtt::Token& write);

  // After a loss, words are ignored until a point at which a marker must begin.
  void loseStep();
  void regainStep();

  Description describeDraw();
  Description describeDispatch();
  Description describeBarrier(std::string_view name);

 private:
  void apply(const markers::Marker& marker);
  void applyLabel(const markers::Label& label);
  rscap::LabelId label() const { return labels_.empty() ? 0 : labels_.back(); }

  Vocabulary& vocabulary_;
  markers::Parser parser_;
  bool in_step_ = true;
  bool foreign_protocol_ = false;
  std::optional<markers::Event> event_;
  std::vector<rscap::LabelId> labels_;
  std::size_t ignored_labels_ = 0;
  std::vector<std::uint32_t> calls_;
  std::uint64_t graphics_pipeline_ = 0;
  std::uint64_t compute_pipeline_ = 0;
  std::array<std::uint32_t, 14> compute_registers_{};
  std::optional<std::uint32_t> vertices_;
  std::uint32_t instances_ = 1;
  std::optional<std::uint32_t> stated_instances_;
  std::optional<std::array<std::uint32_t, 3>> stated_size_;
};

}  // namespace rollscope::trace
