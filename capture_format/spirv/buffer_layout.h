// Where the parts of a SPIR-V type lie in a buffer.
#pragma once

#include "capture_format/spirv/module.h"

namespace rollscope::spirv {

// A type inside a buffer. A matrix takes its layout from the structure member that holds it.
struct LaidOutType {
  Id type = 0;
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  bool packed = false;  // it has no explicit layout, as in shared memory, so each scalar counts as four bytes
};

// The size of a packed type. Nothing if it has none, or is larger than any shared memory.
std::optional<std::uint32_t> packedBytes(const Module& module, Id type);

// Child `index` of a composite lies at `offset + index * stride` bytes.
struct LayoutStep {
  LaidOutType child;
  std::uint32_t offset = 0;
  std::uint32_t stride = 0;
};

// `member` matters for structures only. Gives nothing for a type that has no children or no explicit layout.
std::optional<LayoutStep> stepInto(const Module& module, const LaidOutType& parent, std::uint32_t member);

struct ByteRun {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

// Extends the last run if the new one follows it.
void appendRun(std::vector<ByteRun>& runs, ByteRun run);

// Where the last of them ends.
std::uint32_t extentOf(const std::vector<ByteRun>& runs);

// The bytes that a value of the type occupies, without its padding.
Result<std::vector<ByteRun>> bytesOf(const Module& module, const LaidOutType& type);

}  // namespace rollscope::spirv
