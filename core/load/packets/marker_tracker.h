// Reads the markers that a driver puts among its packets.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "capture_format/rscap/table_builder.h"
#include "capture_format/sqtt/markers/parser.h"
#include "core/model/block.h"

namespace rollscope {

// Follows one queue's driver markers, and gives events their call names, labels and pipelines.
class MarkerTracker {
 public:
  explicit MarkerTracker(rscap::TableBuilder& tables) : tables_(tables) {}

  // `block` is the one being built; command buffers are added to its ranges.
  void feed(std::uint32_t word, Block& block);

  // Fills in the block's newest event. Does nothing until a marker has been seen.
  void describeLast(Block& block);

  // Call when the block is whole, to even out its columns and end its open range.
  void closeBlock(Block& block);

 private:
  void take(const markers::Event& event, Block& block);
  void take(const markers::CommandBufferStart& start, Block& block);
  void take(const markers::CommandBufferEnd& end, Block& block);
  void take(const markers::BarrierStart& barrier, Block& block);
  void take(const markers::Label& label, Block& block);
  void take(const markers::ApiCall& call, Block& block);
  void take(const markers::PipelineBind& bind, Block& block);
  void take(const auto& /*other*/, Block& /*block*/) {}
  void addOpenRange(Block& block);

  rscap::TableBuilder& tables_;
  markers::Parser parser_;
  bool active_ = false;
  StringId event_name_ = 0;
  StringId call_name_ = 0;
  StringId barrier_name_ = 0;
  std::string calls_;
  std::vector<LabelId> labels_;
  // Copies share it, as they do the tables, so that one which meets a pipeline again gives it the same id.
  using PipelineIds = std::unordered_map<std::uint64_t, PipelineId>;
  std::shared_ptr<PipelineIds> pipelines_ = std::make_shared<PipelineIds>();
  PipelineId graphics_pipeline_ = 0;
  PipelineId compute_pipeline_ = 0;
  std::optional<rscap::Range> command_buffer_;
};

}  // namespace rollscope
