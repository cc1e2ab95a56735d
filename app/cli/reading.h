// What the commands that read a capture share: loading it, and folding the analyses over it.
#pragma once

#include "app/cli/commands.h"
#include "core/load/load.h"

namespace rollscope::cli {

Result<LoadOptions> loadOptions(const Reading& reading);

struct Analysed {
  Capture capture;  // without its blocks
  Report report;
};

// Folds the analyses over a file, and prints its notes.
Result<Analysed> analyseFile(const std::string& file, const Reading& reading);

}  // namespace rollscope::cli
