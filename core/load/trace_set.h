#pragma once

#include <string>
#include <vector>

#include "core/load/load.h"

namespace rollscope {

// The files that `paths` stand for: a folder stands for the .att files in it.
Result<std::vector<std::filesystem::path>> expandFolders(Paths paths);

// Gives `sink` several thread traces as one capture, and returns the format's name.
Result<std::string> readTraceSet(Paths paths, native::RecordSink& sink);

}  // namespace rollscope
