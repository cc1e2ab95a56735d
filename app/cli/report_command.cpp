#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"

namespace rollscope::cli {
namespace {

int applyBudget(const Budget& budget, const Analysed& analysed) {
  const BudgetResult result = checkBudget(budget, analysed.report);
  for (const std::string& reason : result.exceeded) {
    printMessage("budget failed", fmt::format("{}: {}", analysed.capture.file, reason));
  }
  for (const std::string& reason : result.undecided) {
    printMessage("error", fmt::format("{}: the budget cannot pass because {}", analysed.capture.file, reason));
  }
  return !result.exceeded.empty() ? kCheckFailed : (result.undecided.empty() ? kDone : kUnusable);
}

}  // namespace

int run(const ReportCommand& command) {
  if (const auto options = loadOptions(command.reading); !options) {
    return printError(options.error());
  }
  int status = kDone;
  std::string_view separator;
  analyseEach(command.files, command.reading, [&](const Result<Analysed>& analysed) {
    if (!analysed) {
      status = printError(analysed.error());
      return true;
    }
    const auto& [capture, report] = *analysed;
    const int printed =
        printResult(command.json ? reportJson(capture, report)
                                 : std::string(separator) + pageText(reportPage(capture, report), wantsColour()));
    if (printed != kDone) {
      status = printed;
      return false;
    }
    status = std::max(status, applyBudget(command.budget, *analysed));
    separator = "\n";
    return true;
  });
  return status;
}

}  // namespace rollscope::cli
