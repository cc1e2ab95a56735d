#include "app/recorder/injected/instrument/extents.h"

#include <algorithm>

namespace rollscope::spirv {

ByteExtents::ByteExtents(const Rewriter& shader) : module_(shader.module) {
  for (const Instruction* instruction : shader.instructions()) {
    noteOperands(*instruction);
  }
}

// Compilers load a whole vector to use a swizzle of it, which would make a race of v.xy against v.zw.
// A literal that happens to equal an id only makes the load count in full.
void ByteExtents::noteOperands(const Instruction& instruction) {
  const Op op = instruction.op();
  if (op == Op::OpCompositeExtract && instruction[4] < 32) {
    components_used_[instruction[3]] |= 1U << instruction[4];
  } else if (op == Op::OpVectorShuffle && instruction[3] == instruction[4]) {
    const std::uint32_t size = module_.definition(module_.definition(instruction[3]).type)[3];
    for (const std::uint32_t component : instruction.from(5)) {
      components_used_[instruction[3]] |= component < std::min(size, 32U) ? 1U << component : ~0U;
    }
  } else if (op != Op::OpLine) {
    for (const Id operand : instruction.from(instruction.type != 0 ? 3 : 1)) {
      components_used_[operand] = ~0U;
    }
  }
}

Result<std::vector<ByteRun>> ByteExtents::bytesTouched(const AccessSite& site, const LaidOutType& type) const {
  if (!site.known_extent) {
    return fail("it loads or stores cooperative matrices");
  }

  auto runs = bytesOf(module_, type);
  const auto used = components_used_.find(site.instruction->result);
  const Instruction& vector = module_.definition(type.type);
  if (!runs || site.instruction->op() != Op::OpLoad || vector.op() != Op::OpTypeVector || vector[3] > 4 ||
      used == components_used_.end() || runs->size() != 1) {
    return runs;
  }
  const std::uint32_t size = runs->front().size / vector[3];
  runs->clear();
  for (std::uint32_t component = 0; component < vector[3]; ++component) {
    if ((used->second >> component & 1) != 0) {
      appendRun(*runs, {component * size, size});
    }
  }
  return runs;
}

Texel texelOf(Rewriter& shader, Code& code, const AccessSite& site) {
  const Module& module = shader.module;
  const Instruction& type = imageTypeOf(module, site.pointer);
  const auto dim = static_cast<spv::Dim>(type[3]);
  const bool is_cube = dim == spv::Dim::Cube;
  const std::uint32_t plain_axes =
      dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer ? 1 : (dim == spv::Dim::Dim3D ? 3 : 2);
  const std::uint32_t axes = std::min(plain_axes + (type[5] != 0 ? 1 : 0), 3U);

  shader.require(spv::Capability::ImageQuery);
  const bool is_pointer = module.storageClass(site.pointer) == spv::StorageClass::UniformConstant;
  const Id image = is_pointer ? code.typed(Op::OpLoad, type.result, {site.pointer}) : site.pointer;
  const Id size_type = axes == 1 ? code.declare.uintType() : code.declare.vectorType(axes);
  // A fetch's operands come in the order of their bits, and it can have no bias, so its level is the first.
  const Instruction& access = *site.instruction;
  const bool has_levels = !isStorageImage(type) && dim != spv::Dim::Buffer && type[6] == 0;
  const bool names_level = (access[5] & word(spv::ImageOperandsMask::Lod)) != 0;
  const Id size =
      has_levels ? code.typed(Op::OpImageQuerySizeLod, size_type, {image, names_level ? access[6] : code.number(0)})
                 : code.typed(Op::OpImageQuerySize, size_type, {image});

  const Instruction& given = module.definition(module.definition(site.coordinate).type);
  const Instruction& scalar = given.op() == Op::OpTypeVector ? module.definition(given[2]) : given;
  WordList coordinates(3, code.number(0));
  WordList sizes(3, code.number(1));
  for (std::uint32_t axis = 0; axis < (is_cube ? 3 : axes); ++axis) {
    const Id value = &scalar != &given ? code.typed(Op::OpCompositeExtract, scalar.result, {site.coordinate, axis})
                                       : site.coordinate;
    coordinates[axis] = scalar.result == code.declare.uintType()
                            ? value
                            : code.value(scalar[2] == 32 ? Op::OpBitcast : Op::OpSConvert, {value});
    sizes[axis] = axis >= axes ? sizes[axis] : (axes == 1 ? size : code.component(size, axis));
  }
  sizes[2] = is_cube ? code.multiply(sizes[2], code.number(6)) : sizes[2];
  const Id vector = code.declare.vectorType(3);
  return {code.typed(Op::OpCompositeConstruct, vector, coordinates),
          code.typed(Op::OpCompositeConstruct, vector, sizes)};
}

}  // namespace rollscope::spirv
