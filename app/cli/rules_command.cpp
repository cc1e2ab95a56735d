#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/analysis/tables.h"
#include "core/output/text_page.h"

namespace rollscope::cli {

int listRules(bool json) {
  if (!json) {
    return printResult(tableLines(ruleList(), wantsColour()));
  }
  std::string lines;
  writeJsonLines(ruleList(), [&](std::string_view piece) { lines += piece; });
  return printResult(lines);
}

}  // namespace rollscope::cli
