// The one pass over a capture that makes its report.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "core/analysis/rolls/scheduler.h"
#include "core/analysis/rolls/stall_model.h"
#include "core/analysis/scope.h"
#include "core/model/parts.h"
#include "core/model/report.h"

namespace rollscope {

// Runs every analysis over blocks as they come, and keeps none of them.
class Analyzer {
 public:
  // `run` and `origin_ns` say where events lie, for a scope in time.
  explicit Analyzer(const ModelSettings& settings = {}, const Scope& scope = {}, Run run = Run::kLight,
                    std::int64_t origin_ns = 0);

  void startAt(std::int64_t cycles) { scheduler_.startAt(cycles); }
  void add(const Capture& capture, const Block& block);

  // On the blocks so far.
  Report report(const Capture& capture) const;

 private:
  std::vector<std::unique_ptr<Pass>> passes_;
  Scope scope_;
  ScopeTest test_;
  Scheduler scheduler_;
  std::int64_t origin_ns_;
};

// For a capture that has kept its blocks.
Report analyze(const Capture& capture, const ModelSettings& settings = {}, const Scope& scope = {},
               Run run = Run::kLight);

struct Analysed {
  Capture capture;  // with the blocks of its last part
  Report report;
};
Result<Analysed> analyzeParts(const ReadParts& read, const ModelSettings& settings, const Scope& scope,
                              Run run = Run::kLight);

// Gives a capture the blocks of those frames, and perhaps of others. It reads again only if its own will not do.
Status keepFrames(const ReadParts& read, const std::set<std::uint32_t>& frames, Capture& capture);

// An error if the report is for a scope that holds no event.
Status checkScope(const Scope& scope, const Report& report);
// The same with no report, for a scope that is not one of time. It reads only up to the first such event.
Status checkScope(const Scope& scope, const ReadParts& read);

// The rules of all passes.
const std::vector<const Rule*>& allRules();
const Rule* findRule(std::string_view id);

}  // namespace rollscope
