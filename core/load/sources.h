#pragma once

#include <string>

#include "core/load/load.h"

namespace rollscope {

// Tells a file's format by its content, gives its records to `sink`, and returns the format's name.
// The error does not name the file.
Result<std::string> readSource(const SharedBytes& file, const std::string& name, const LoadOptions& options,
                               rscap::RecordSink& sink);

}  // namespace rollscope
