// Collects bytes whose number is not known beforehand. Many go to a nameless temporary file, and so take no memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"
#include "capture_format/support/shared_span.h"

namespace rollscope::platform {

class Spool {
 public:
  Spool() = default;
  Spool(Spool&&) = delete;
  ~Spool();

  Status append(Bytes bytes);
  std::size_t size() const { return size_; }

  // All that was appended, aligned for any type.
  Result<SharedBytes> finish() &&;

 private:
  Status spill(Bytes bytes);

  std::vector<std::uint8_t> held_;
  int descriptor_ = -1;
  std::size_t size_ = 0;
};

}  // namespace rollscope::platform
