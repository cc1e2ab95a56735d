// Which line of source each part of a code object was compiled from, if it was built with -g.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "capture_format/code_object/code_object.h"

namespace rollscope::code {

struct SourceLines {
  struct Row {
    std::uint64_t address = 0;  // it holds from here to the next row
    std::uint32_t file = 0;     // an index into `files`
    std::uint32_t line = 0;     // 0 for none
  };

  std::vector<std::string> files;
  std::vector<Row> rows;  // by address

  const Row* at(std::uint64_t address) const;  // null if no line is known
};

// Empty if the object has no line table that can be read.
SourceLines readSourceLines(const CodeObject& object);

}  // namespace rollscope::code
