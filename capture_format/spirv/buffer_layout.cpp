#include "capture_format/spirv/buffer_layout.h"

namespace rollscope::spirv {
namespace {

constexpr std::size_t kMostRuns = 64;
constexpr std::size_t kMostValueParts = 1 << 14;
constexpr int kDeepestType = 32;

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

struct RunCollector {
  const Module& module;
  std::vector<ByteRun> runs;
  std::size_t parts = 0;

  bool add(const LaidOutType& type, std::uint32_t offset, int depth) {
    const Instruction& definition = module.definition(type.type);
    if (++parts > kMostValueParts || depth > kDeepestType) {
      return false;
    }
    if (const std::uint32_t size = scalarBytes(definition); size != 0) {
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

void appendRun(std::vector<ByteRun>& runs, ByteRun run) {
  if (!runs.empty() && runs.back().offset + runs.back().size == run.offset) {
    runs.back().size += run.size;
  } else {
    runs.push_back(run);
  }
}

std::optional<LayoutStep> stepInto(const Module& module, const LaidOutType& parent, std::uint32_t member) {
  using spv::Decoration;
  const Instruction& type = module.definition(parent.type);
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
