// Advice to the operating system about memory.
#pragma once

#include <cstddef>

#include "capture_format/support/bytes.h"

namespace rollscope::platform {

// Asks for huge pages behind memory that is about to be filled, which spares a fault for every 4 KiB.
void adviseHugePages(void* start, std::size_t bytes);

// Follows a reader through bytes that may be a mapped file's, and takes those that it has passed out of this process's
// memory. They stay readable.
class ReadMark {
 public:
  explicit ReadMark(Bytes bytes);

  void reach(std::size_t offset);

 private:
  Bytes mapped_;
  std::size_t released_ = 0;
};

}  // namespace rollscope::platform
