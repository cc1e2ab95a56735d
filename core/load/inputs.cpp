#include "core/load/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "capture_format/support/text.h"
#include "core/base/files.h"
#include "core/load/format.h"
#include "core/load/unpack.h"

namespace rollscope {
namespace {

namespace fs = std::filesystem;

bool hasEnding(std::string_view file_name, std::string_view ending) {
  const std::string name = lowerCase(file_name);
  constexpr std::string_view kCompressors[] = {"", ".zst", ".gz", ".xz", ".bz2"};
  return std::any_of(std::begin(kCompressors), std::end(kCompressors),
                     [&](std::string_view last) { return name.ends_with(fmt::format("{}{}", ending, last)); });
}

// What macOS adds to the folders and archives that pass through it.
bool isLitter(const std::string& path) {
  const std::string whole = "/" + path;
  return contains(whole, "/__MACOSX/") || contains(whole, "/._") || whole.ends_with("/.DS_Store");
}

// Numbers are padded, so that "k2" comes before "k10".
std::string naturalKey(const std::string& name) {
  constexpr std::size_t kDigits = 20;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key.append(digits == 0 ? 0 : kDigits - std::min(digits, kDigits), '0').append(name, at, digits + 1);
    at += digits + 1;
  }
  return key;
}

// The file itself, or the archive that the path leads into.
fs::path fileHolding(const fs::path& path) {
  std::error_code unknown;
  fs::path start = path;
  while (start.has_relative_path() && !fs::exists(start, unknown)) {
    start = start.parent_path();
  }
  return fs::is_regular_file(start, unknown) ? start : path;
}

Result<std::vector<fs::path>> expandFolder(const fs::path& path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error)) {
    return std::vector{path};
  }
  std::multimap<std::string, fs::path> found;
  bool has_trace = false;
  for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (std::error_code unknown;
        (hasTraceName(name) || hasCodeName(name)) && !isLitter(name) && entry->is_regular_file(unknown)) {
      has_trace |= hasTraceName(name);
      found.emplace(naturalKey(name), entry->path());
    }
  }
  if (error || !has_trace) {
    return fail(error ? error.message() : "it is a folder, and holds no thread traces (.att files)");
  }
  std::vector<fs::path> files;
  for (auto& [key, file] : found) {
    files.push_back(std::move(file));
  }
  return files;
}

// A file that is named like a capture counts as one, so that a ruined one is reported and not passed over.
bool countsAsCapture(const Input& input) {
  constexpr std::string_view kEndings[] = {".rscap", ".pm4", ".rgp", ".att"};
  const Format* const format = sniffFormat(input.bytes);
  return (format != nullptr && !format->title.empty()) || !input.damage.empty() ||
         std::any_of(std::begin(kEndings), std::end(kEndings), [&](auto each) { return hasEnding(input.path, each); });
}

std::string someNames(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 8;
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + std::min(names.size(), kMost), ", "),
                     names.size() > kMost ? fmt::format(" and {} more", names.size() - kMost) : "");
}

// As on disk, the thread traces of one folder make one capture.
Result<std::vector<CaptureFiles>> capturesInArchive(const std::vector<Input>& members, const std::string& archive) {
  std::multimap<std::string, const Input*> sorted;
  for (const Input& member : members) {
    if (!isLitter(member.path.substr(member.path.find('/') + 1))) {
      sorted.emplace(naturalKey(member.path), &member);
    }
  }
  std::vector<CaptureFiles> captures;
  std::vector<std::string> others;
  std::map<std::string, std::size_t> capture_of_folder;
  const auto folder_of = [](const Input& input) { return input.path.substr(0, input.path.rfind('/')); };
  const auto inner_path = [](const Input& input) { return input.path.substr(input.path.find('/') + 1); };
  std::vector<const Input*> left_over;
  for (const auto& [key, member] : sorted) {
    if (sorted.size() > 1 && !countsAsCapture(*member)) {
      left_over.push_back(member);
      continue;
    }
    const std::string inner = inner_path(*member);
    const std::string folder = folder_of(*member);
    const std::size_t index =
        hasTraceName(inner) ? capture_of_folder.try_emplace(folder, captures.size()).first->second : captures.size();
    if (index == captures.size()) {
      captures.push_back({fmt::format("{}/{}", archive, inner)});
    }
    captures[index].inputs.push_back(*member);
  }
  for (const Input* const member : left_over) {
    if (const auto traces = capture_of_folder.find(folder_of(*member));
        traces != capture_of_folder.end() && hasCodeName(member->path)) {
      captures[traces->second].inputs.push_back(*member);
    } else {
      others.push_back(inner_path(*member));
    }
  }
  if (captures.empty()) {
    return fail(others.empty() ? "the archive holds no files"
                               : "the archive holds no capture, only " + someNames(others));
  }
  if (!others.empty()) {
    captures.front().note = "files in the archive that are no captures were left out: " + someNames(others);
  }
  return captures;
}

// `wanted` is the file, or a path that leads into it.
Result<std::vector<CaptureFiles>> capturesIn(const SharedBytes& bytes, const fs::path& file, const fs::path& wanted,
                                             const Proceed& proceed) {
  auto inputs = unpack({file.filename().string(), bytes}, proceed);
  if (!inputs) {
    return fail(inputs.error());
  }
  if (file == wanted && inputs->size() == 1 && !inputs->front().inArchive()) {
    return std::vector{CaptureFiles{wanted.string(), std::move(*inputs)}};
  }
  const std::string start = (file.filename() / wanted.lexically_relative(file) / "").lexically_normal().string();
  if (file != wanted) {
    // Any one of a run's thread traces stands for them all.
    const std::string folder = start.substr(0, start.rfind('/', start.size() - 2) + 1);
    const auto inside = [&](const Input& input) { return (input.path + "/").starts_with(start); };
    if (std::none_of(inputs->begin(), inputs->end(), inside)) {
      return fail(fmt::format("cannot open: {} holds no such file", file.filename().string()));
    }
    std::erase_if(*inputs, [&](const Input& input) {
      return !inside(input) &&
             !(hasTraceName(wanted.string()) && (hasTraceName(input.path) || hasCodeName(input.path)) &&
               input.path == folder + input.name());
    });
  }
  auto captures = capturesInArchive(*inputs, file.string());
  if (captures && captures->size() == 1) {
    captures->front().name = wanted.string();
  }
  return captures;
}

}  // namespace

bool hasTraceName(std::string_view file_name) { return hasEnding(file_name, ".att"); }

bool hasCodeName(std::string_view file_name) {
  return hasEnding(file_name, ".co") || hasEnding(file_name, ".hsaco") ||
         (hasEnding(file_name, ".out") && contains(file_name, "code_object_id_"));
}

std::vector<fs::path> filesBehind(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    for (const fs::path& own : expandFolder(path).value_or(std::vector{path})) {
      files.push_back(own == "-" ? "/dev/stdin" : fileHolding(own));
    }
  }
  return files;
}

Result<std::vector<CaptureFiles>> findCaptures(const SharedBytes& bytes, const std::string& name,
                                               const Proceed& proceed) {
  return capturesIn(bytes, name, name, proceed);
}

Result<std::vector<CaptureFiles>> findCaptures(Paths paths, const Proceed& proceed) {
  if (paths.empty()) {
    return fail("there is no file to open");
  }
  CaptureFiles together{paths[0].string()};
  for (const fs::path& given : paths) {
    const auto files = expandFolder(given);
    if (!files) {
      return fail(files.error());
    }
    for (const fs::path& path : *files) {
      const fs::path file = fileHolding(path);
      auto found = platform::readFile(file).and_then(
          [&](const SharedBytes& bytes) { return capturesIn(bytes, file, path, proceed); });
      if (paths.size() == 1 && path == given) {
        return found;
      }
      if (!found) {
        return fail(fmt::format("{}: {}", path.filename().string(), found.error().message));
      }
      for (const CaptureFiles& capture : *found) {
        together.inputs.insert(together.inputs.end(), capture.inputs.begin(), capture.inputs.end());
      }
    }
  }
  return std::vector{std::move(together)};
}

}  // namespace rollscope
