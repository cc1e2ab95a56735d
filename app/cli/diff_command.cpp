#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"

namespace rollscope::cli {

int run(const DiffCommand& command) {
  const auto analyse = [&](const DiffCommand::Side& side) {
    const Reading& both = command.reading;
    return analyseFile(side.file, {side.gpu.empty() ? both.gpu : side.gpu, side.frame ? side.frame : both.frame,
                                   both.settings, both.scope, both.code_objects});
  };
  const auto before = analyse(command.before);
  if (!before) {
    return printError(before.error());
  }
  const auto after = analyse(command.after);
  if (!after) {
    return printError(after.error());
  }
  const Diff diff = compare(before->report, after->report, command.threshold_percent / 100);
  const int status = printResult(
      command.json ? diffJson(diff) : pageText(diffPage(before->capture, after->capture, diff), wantsColour()));
  if (status != kDone || !command.fail_on_regression) {
    return status;
  }
  if (!diff.complete) {
    return printError({"--fail-on-regression cannot pass on an incomplete capture"});
  }
  if (!diff.incomparable.empty()) {
    return printError({"--fail-on-regression cannot pass because " + diff.incomparable});
  }
  if (diff.outcome == Outcome::kRegression) {
    return kCheckFailed;
  }
  if (!diff.unchecked.empty() && !command.allow_unchecked) {
    return printError(
        {"--fail-on-regression cannot pass because " + diff.unchecked.front() + "; --allow-unchecked accepts that"});
  }
  return kDone;
}

}  // namespace rollscope::cli
