// What the commands that read a capture share: loading it, and folding the analyses over it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/commands.h"
#include "core/analysis/analyzer.h"
#include "core/load/load.h"

namespace rollscope::cli {

Result<LoadOptions> loadOptions(const Reading& reading);

// The parts of a capture, which print its notes the first time that they are read to their end.
ReadParts partsWithNotes(const CaptureFiles& files, const LoadOptions& options);

// Folds the analyses over a file, and prints its notes.
Result<Analysed> analyseFile(const std::string& file, const Reading& reading);

// The same for each capture behind the files, since an archive may hold several. `visit` stops it by giving false.
void analyseEach(const std::vector<std::string>& files, const Reading& reading,
                 const std::function<bool(const Result<Analysed>&)>& visit);

}  // namespace rollscope::cli
