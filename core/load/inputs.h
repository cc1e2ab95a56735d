// The step before any format: turns paths into named bytes, expanding folders and undoing compression.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

namespace rollscope {

struct Input {
  std::string name;  // without a folder
  SharedBytes bytes;
  std::string damage;  // why `bytes` ends early; empty if it is whole
};

using Paths = std::span<const std::filesystem::path>;

// Never empty. `proceed` can stop it early.
Result<std::vector<Input>> openInputs(Paths paths, const std::function<bool()>& proceed);

// The files that opening `paths` reads: a folder stands for the .att files in it.
std::vector<std::filesystem::path> filesBehind(const std::vector<std::filesystem::path>& paths);

bool hasTraceName(std::string_view file_name);

}  // namespace rollscope
