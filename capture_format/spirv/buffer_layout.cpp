#include "capture_format/spirv/buffer_layout.h"

#include <algorithm>

namespace rollscope::spirv {
namespace {

constexpr std::size_t kMostRuns = 64;
constexpr std::size_t kMostValueParts = 1 << 14;
constexpr int kDeepestType = 32;
constexpr int kMostPackedTypes = 256;

// Zero for a composite.
std::uint32_t scalarBytes(const Instruction& type) {
  if (type.op() == Op::OpTypePointer) {
    return 8;
  }
  return type.op() == Op::OpTypeInt || type.op() == Op::OpTypeFloat ? std::min(type[2], 64U) / 8 : 0;
}

std::optional<std::uint32_t> childCount(const Module& module, const Instruction& type) {
  switch (type.op()) {
    case Op::OpTypeStruct:
      return type.from(2).size();
    case Op::OpTypeArray:
      return module.constant(type[3]);
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
      return type[3];
    default:
      return std::nullopt;
  }
}

// Of the first `count` members of a structure, or of all of a type.
std::optional<std::uint32_t> packedPrefix(const Module& module, Id id, std::uint32_t count, int& steps_left) {
  constexpr std::uint64_t kMostBytes = 1 << 24;
  const Instruction& type = module.definition(id);
  if (type.op() == Op::OpTypeBool || scalarBytes(type) != 0) {
    return 4;
  }
  const auto children = childCount(module, type);
  if (!children || --steps_left < 0) {
    return std::nullopt;
  }
  const bool is_structure = type.op() == Op::OpTypeStruct;
  std::uint64_t bytes = 0;
  for (const Id child : type.from(2).first(std::min<std::size_t>(is_structure ? count : 1, type.from(2).size()))) {
    const auto child_bytes = packedPrefix(module, child, ~0U, steps_left);
    if (!child_bytes) {
      return std::nullopt;
    }
    bytes += std::uint64_t{*child_bytes} * (is_structure ? 1 : *children);
  }
  return bytes <= kMostBytes ? std::optional<std::uint32_t>(bytes) : std::nullopt;
}

std::optional<LayoutStep> packedStep(const Module& module, const Instruction& type, std::uint32_t member) {
  int steps_left = kMostPackedTypes;
  if (type.op() == Op::OpTypeStruct) {
    const auto offset = packedPrefix(module, type.result, member, steps_left);
    return offset ? std::optional(LayoutStep{{.type = type[std::size_t{2} + member], .packed = true}, *offset})
                  : std::nullopt;
  }
  const auto stride = childCount(module, type) ? packedBytes(module, type[2]) : std::nullopt;
  return stride ? std::optional(LayoutStep{{.type = type[2], .packed = true}, 0, *stride}) : std::nullopt;
}

struct RunCollector {
  const Module& module;
  std::vector<ByteRun> runs;
  std::size_t parts = 0;

  bool add(const LaidOutType& type, std::uint32_t offset, int depth) {
    const Instruction& definition = module.definition(type.type);
    if (++parts > kMostValueParts || depth > kDeepestType) {
      return false;
    }
    if (const std::uint32_t size = type.packed ? packedBytes(module, type.type).value_or(0) : scalarBytes(definition);
        size != 0) {
      appendRun(runs, {offset, size});
      return runs.size() <= kMostRuns;
    }
    const auto children = childCount(module, definition);
    for (std::uint32_t index = 0; children && index < *children; ++index) {
      const auto step = stepInto(module, type, index);
      if (!step || !add(step->child, offset + step->offset + index * step->stride, depth + 1)) {
        return false;
      }
    }
    return children.has_value();
  }
};

}  // namespace

std::optional<std::uint32_t> packedBytes(const Module& module, Id type) {
  int steps_left = kMostPackedTypes;
  return packedPrefix(module, type, ~0U, steps_left);
}

void appendRun(std::vector<ByteRun>& runs, ByteRun run) {
  if (!runs.empty() && runs.back().offset + runs.back().size == run.offset) {
    runs.back().size += run.size;
  } else {
    runs.push_back(run);
  }
}

std::uint32_t extentOf(const std::vector<ByteRun>& runs) {
  std::uint32_t extent = 0;
  for (const ByteRun& run : runs) {
    extent = std::max(extent, run.offset + run.size);
  }
  return extent;
}

std::optional<LayoutStep> stepInto(const Module& module, const LaidOutType& parent, std::uint32_t member) {
  using spv::Decoration;
  const Instruction& type = module.definition(parent.type);
  if (parent.packed) {
    return packedStep(module, type, member);
  }
  const LaidOutType child{type[2], parent.matrix_stride, parent.row_major};
  switch (type.op()) {
    case Op::OpTypeStruct:
      if (const auto offset = module.memberDecoration(parent.type, member, Decoration::Offset)) {
        return LayoutStep{{type[std::size_t{2} + member],
                           module.memberDecoration(parent.type, member, Decoration::MatrixStride).value_or(0),
                           module.memberDecoration(parent.type, member, Decoration::RowMajor).has_value()},
                          *offset};
      }
      return std::nullopt;
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray:
      if (const auto stride = module.decoration(parent.type, Decoration::ArrayStride)) {
        return LayoutStep{child, 0, *stride};
      }
      return std::nullopt;
    case Op::OpTypeMatrix: {
      const std::uint32_t scalar = scalarBytes(module.definition(module.definition(type[2])[2]));
      return LayoutStep{child, 0, parent.row_major ? scalar : parent.matrix_stride};
    }
    case Op::OpTypeVector:
      return LayoutStep{child, 0, parent.row_major ? parent.matrix_stride : scalarBytes(module.definition(type[2]))};
    default:
      return std::nullopt;
  }
}

Result<std::vector<ByteRun>> bytesOf(const Module& module, const LaidOutType& type) {
  RunCollector collector{module};
  if (!collector.add(type, 0, 0)) {
    return fail("it copies a value that is too large, or whose layout is unknown, in one instruction");
  }
  return std::move(collector.runs);
}

}  // namespace rollscope::spirv
