// The step before any format: turns paths into named bytes, expanding folders, compression and archives.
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
  std::string path;  // from the file's name on: "a.pm4", or "logs.zip/run/a.pm4" in an archive
  SharedBytes bytes;
  std::string damage;  // why `bytes` cannot be trusted to be whole; empty if it can

  std::string name() const { return path.substr(path.rfind('/') + 1); }
  bool inArchive() const { return path.find('/') != std::string::npos; }
};

// One capture's files. Only thread traces come in several.
struct CaptureFiles {
  std::string name;  // a path that opens this capture alone
  std::vector<Input> inputs;
  std::string note;  // on what was left out
};

using Paths = std::span<const std::filesystem::path>;
using Proceed = std::function<bool()>;  // stops the work early by giving false

// The captures behind the paths, of which only an archive holds more than one. A path may lead on into an archive,
// as into a folder, and "-" is standard input. The error does not name the first path.
Result<std::vector<CaptureFiles>> findCaptures(Paths paths, const Proceed& proceed);

// The same for bytes in memory; `name` stands for the file's.
Result<std::vector<CaptureFiles>> findCaptures(const SharedBytes& bytes, const std::string& name,
                                               const Proceed& proceed);

// The files that opening `paths` reads: a folder stands for the .att files and code objects in it, and a file in an
// archive for that.
std::vector<std::filesystem::path> filesBehind(const std::vector<std::filesystem::path>& paths);

// Whether it ends in ".att", or in that and a compressor's ending.
bool hasTraceName(std::string_view file_name);
// Whether it is named as a code object is, by ROCm's profiler or by a compiler.
bool hasCodeName(std::string_view file_name);

}  // namespace rollscope
