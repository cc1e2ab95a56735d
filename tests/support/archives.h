// Packs files in memory, for tests of what opens them.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace rollscope::test {

// `kind` is "zip", "7z", "tar", "gz", "xz" or "bz2", or "tar." and one of the last three. Each file is a name and its
// contents; a name that ends in a slash is a folder.
std::string packed(const std::string& kind, const std::vector<std::pair<std::string, std::string>>& files);

}  // namespace rollscope::test
