#pragma once

#include <string>
#include <vector>

#include "core/load/load.h"

namespace rollscope {

// The files that opening `paths` reads: a folder stands for the .att files in it.
std::vector<std::filesystem::path> filesBehind(const std::vector<std::filesystem::path>& paths);

// Gives `sink` several thread traces as one capture, and returns the format's name.
Result<std::string> readTraceSet(Paths paths, rscap::RecordSink& sink);

}  // namespace rollscope
