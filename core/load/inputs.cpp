#include "core/load/inputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "capture_format/support/text.h"
#include "core/base/files.h"
#include "core/load/unpack.h"

namespace rollscope {
namespace {

namespace fs = std::filesystem;

// Numbers are padded, so that "k2" comes before "k10".
std::string naturalKey(const fs::path& path) {
  constexpr std::size_t kDigits = 20;
  const std::string name = path.filename().string();
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key.append(digits == 0 ? 0 : kDigits - std::min(digits, kDigits), '0').append(name, at, digits + 1);
    at += digits + 1;
  }
  return key;
}

Status addFolder(const fs::path& folder, std::vector<fs::path>& files) {
  std::vector<std::pair<std::string, fs::path>> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (std::error_code unknown; hasTraceName(entry->path().filename().string()) && entry->is_regular_file(unknown)) {
      found.emplace_back(naturalKey(entry->path()), entry->path());
    }
  }
  if (error || found.empty()) {
    return fail(error ? error.message() : "it is a folder, and holds no thread traces (.att files)");
  }
  std::sort(found.begin(), found.end());
  for (auto& [key, path] : found) {
    files.push_back(std::move(path));
  }
  return {};
}

Result<std::vector<fs::path>> expandFolders(Paths paths) {
  std::vector<fs::path> all;
  for (const fs::path& path : paths) {
    if (std::error_code unknown; !fs::is_directory(path, unknown)) {
      all.push_back(path);
    } else if (const Status added = addFolder(path, all); !added) {
      return fail(added.error());
    }
  }
  return all;
}

}  // namespace

std::vector<fs::path> filesBehind(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    const std::vector<fs::path> own = expandFolders(Paths(&path, 1)).value_or(std::vector{path});
    files.insert(files.end(), own.begin(), own.end());
  }
  return files;
}

bool hasTraceName(std::string_view file_name) {
  const std::string name = lowerCase(file_name);
  return name.ends_with(".att") || name.ends_with(".att.zst");
}

Result<std::vector<Input>> openInputs(Paths paths, const std::function<bool()>& proceed) {
  const auto files = expandFolders(paths);
  if (!files || files->empty()) {
    return fail(files ? Error{"there is no file to open"} : files.error());
  }
  std::vector<Input> inputs;
  for (const fs::path& path : *files) {
    const std::string name = path.filename().string();
    const auto found = platform::readFile(path).and_then([&](const SharedBytes& bytes) {
      return unpack({name, bytes}, proceed);
    });
    if (!found) {
      return fail(files->size() > 1 ? fmt::format("{}: {}", name, found.error().message) : found.error().message);
    }
    inputs.insert(inputs.end(), found->begin(), found->end());
  }
  return inputs;
}

}  // namespace rollscope
