// Appends to a file from inside a program that may close any descriptor, and open its own file under that number.
#pragma once

#include <string>
#include <utility>

#include "app/recorder/injected/common/file_identity.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::recorder {

class StreamFile {
 public:
  explicit StreamFile(std::string path) : path_(std::move(path)) { reopen(); }

  // The launcher is told of a failure too.
  Status append(Bytes bytes);

 private:
  void reopen();

  std::string path_;
  int descriptor_ = -1;
  FileIdentity identity_;
};

}  // namespace rollscope::recorder
