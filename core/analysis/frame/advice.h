// What the rules that advise on a frame's draws and barriers have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/passes.h"

namespace rollscope {

inline constexpr std::string_view kNeedsTargets = "packets that bind targets, which `record --virtual GPU` gives";

// Counts what one rule sees in each frame, and makes a finding of the frame with most.
class AdvicePass : public Pass {
 public:
  // A frame needs `fewest` sightings for the advice to be worth giving.
  AdvicePass(const Rule& rule, const ModelSettings& settings, std::uint64_t fewest = 1)
      : rule_(rule), settings_(settings), fewest_(fewest) {}

  std::vector<const Rule*> rules() const final { return {&rule_}; }
  void add(const Capture& capture, const Block& block) final;
  void finish(const Capture& capture, Report& report) const final;

 protected:
  struct Sightings {
    std::uint32_t frame = 0;
    std::uint64_t count = 0;
    std::uint64_t pixels = 0;  // of their targets
    std::uint32_t sorts = 0;   // bits whose meaning is the rule's
    std::vector<EventIndex> events;
    std::vector<std::uint32_t> passes;  // the first few
    std::vector<PipelineId> pipelines;  // likewise
    std::vector<std::string> examples;  // likewise
    std::vector<std::string> remedies;  // for those

    std::string where() const;  // "in passes 3 and 5 of frame 7", or the part of that which applies
  };

  // Whether a block with packets holds what the rule needs. By default, that some target is bound.
  virtual bool canJudge(const Capture& capture, const Block& block) const;

  // Calls see() for each event that breaks the rule.
  virtual void look(const Capture& capture, const Block& block) = 0;
  void see(const Block& block, std::size_t row, std::uint32_t sort = 0, std::uint64_t pixels = 0);
  // Keeps words for an event that was seen, and any remedy of its own.
  void cite(const std::string& example, std::string_view remedy = {});

  // Writes the finding's message and remedy.
  virtual void word(const Capture& capture, const Sightings& seen, Finding& finding) const = 0;

  const ModelSettings& settings() const { return settings_; }
  // Gives the finding its cost, and returns that in words.
  static std::string charge(Finding& finding, const Capture& capture, std::uint64_t cycles);

 private:
  const Rule& rule_;
  ModelSettings settings_;
  std::uint64_t fewest_;
  Sightings open_;
  Sightings worst_;  // of the frames that have ended
  bool judged_ = false;
  bool skipped_ = false;
};

}  // namespace rollscope
