#pragma once

#include <memory>
#include <vector>

#include "core/analysis/rolls/stall_model.h"
#include "core/model/report.h"

namespace rollscope {

// Runs every analysis over blocks as they come, and keeps none of them.
class Analyzer {
 public:
  explicit Analyzer(const ModelSettings& settings = {});

  void add(const Capture& capture, const Block& block);

  // On the blocks so far.
  Report report(const Capture& capture) const;

 private:
  std::vector<std::unique_ptr<Pass>> passes_;
};

// For a capture that has kept its blocks.
Report analyze(const Capture& capture, const ModelSettings& settings = {});

// The rules of all passes.
const std::vector<const Rule*>& allRules();
const Rule* findRule(std::string_view id);

}  // namespace rollscope
