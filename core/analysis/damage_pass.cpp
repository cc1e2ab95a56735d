#include "core/analysis/passes.h"

namespace rollscope {
namespace {

constexpr Rule kDamagedCapture{"damaged-capture", "The capture is incomplete", Severity::kWarning, "anything"};

class DamagePass : public Pass {
 public:
  std::vector<const Rule*> rules() const override { return {&kDamagedCapture}; }

  void add(const Capture& /*capture*/, const Block& /*block*/) override {}

  void finish(const Capture& capture, Report& report) const override {
    report.setCoverage(kDamagedCapture, Coverage::kChecked);
    report.complete = capture.complete();
    if (report.complete) {
      return;
    }
    Finding finding{
        .rule = &kDamagedCapture,
        .remedy = "What could be read is shown, so counts may be too low. Copy or record the capture again."};
    for (const rscap::Note& note : capture.notes) {
      if (note.damage) {
        finding.message += (finding.message.empty() ? capture.file + ": " : "; ") + note.text;
      }
    }
    finding.message += '.';
    report.findings.push_back(std::move(finding));
  }
};

}  // namespace

std::unique_ptr<Pass> makeDamagePass(const ModelSettings& /*settings*/) { return std::make_unique<DamagePass>(); }

}  // namespace rollscope
