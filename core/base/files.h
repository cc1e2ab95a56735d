// Reads whole files, and writes files that appear whole or not at all.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

// With process.h, the only part of the core, the command line and the window that knows the
// operating system.
namespace rollscope::platform {

// A whole file, aligned for any type. Large files are mapped; small ones and pipes are read. "-" is
// standard input. The error does not name the file.
Result<SharedBytes> readFile(const std::filesystem::path& path);

// A write past `ulimit -f` then fails as on a full disk. Unlike SIG_IGN, a handler does not pass to other programs.
void surviveFileSizeLimit();

// A file that appears whole at commit() or not at all. "-" is standard output; devices and pipes are
// written in place. Errors name the file.
class OutputFile {
 public:
  // Refuses to replace any of `inputs`.
  static Result<OutputFile> create(const std::filesystem::path& path,
                                   std::span<const std::filesystem::path> inputs = {});

  OutputFile(OutputFile&& other) noexcept;
  OutputFile& operator=(OutputFile&&) = delete;
  ~OutputFile();

  // After a failure every later call fails too, so checking commit() alone is enough.
  Status write(Bytes bytes);
  Status write(std::string_view text) { return write(asBytes(text)); }
  Status commit();

 private:
  OutputFile() = default;
  Status failWithErrno();

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
  Status status_;
};

}  // namespace rollscope::platform
