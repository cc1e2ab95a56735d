#include "capture_format/spirv/source_lines.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "capture_format/spirv/memory_kinds.h"

namespace rollscope::spirv {
namespace {

constexpr int kMostSteps = 64;

// glslang puts its options before the text for SPIR-V 1.0. Any other #line makes the numbers mean something else.
std::string countableText(std::string text) {
  constexpr std::string_view kRestart = "\n#line 1\n";
  if (const std::size_t at = text.find(kRestart); text.starts_with("// OpModuleProcessed") && at != std::string::npos) {
    text.erase(0, at + kRestart.size());
  }
  return text.find("#line ") == std::string::npos ? text : std::string();
}

// Follows the module up to an instruction. Compilers do not repeat a line at the start of each block, so it lasts.
class LineFollower {
 public:
  explicit LineFollower(const Module& module) : module_(module) {}

  void pass(const Instruction& instruction) {
    const Op op = instruction.op();
    if (op == Op::OpSource) {
      texts_[last_text_ = instruction[3]] = instruction.text(4);
    } else if (op == Op::OpSourceContinued) {
      texts_[last_text_] += instruction.text(1);
    } else if (op == Op::OpLine) {
      file_ = instruction[1];
      line_ = instruction[2];
    } else if (op == Op::OpNoLine || op == Op::OpFunctionEnd) {
      line_ = 0;
    } else if (op == Op::OpExtInst &&
               module_.definition(instruction[3]).text(2) == "NonSemantic.Shader.DebugInfo.100") {
      passDebugInfo(instruction);
    }
  }

  SourcePlace place() {
    return line_ == 0 ? SourcePlace() : SourcePlace{stringOf(file_), line_, countableText(texts_[file_])};
  }

 private:
  std::string stringOf(Id id) const { return module_.definition(id).text(2); }

  void passDebugInfo(const Instruction& instruction) {
    switch (instruction[4]) {
      case NonSemanticShaderDebugInfo100DebugSource:
        if (instruction[6] != 0) {
          texts_[last_text_ = instruction[5]] = stringOf(instruction[6]);
        }
        break;
      case NonSemanticShaderDebugInfo100DebugSourceContinued:
        // A damaged module could name one long string again and again.
        if (texts_[last_text_].size() < module_.words().size_bytes()) {
          texts_[last_text_] += stringOf(instruction[5]);
        }
        break;
      case NonSemanticShaderDebugInfo100DebugLine:
        file_ = module_.definition(instruction[5])[5];
        line_ = module_.constant(instruction[6]).value_or(0);
        break;
      case NonSemanticShaderDebugInfo100DebugNoLine:
        line_ = 0;
        break;
      default:
        break;
    }
  }

  const Module& module_;
  std::map<Id, std::string> texts_;  // by the string that names the file
  Id last_text_ = 0;
  Id file_ = 0;
  std::uint32_t line_ = 0;
};

// A block that has no name of its own, or is reached by address, goes by the name of the member.
std::string variableBehind(const Module& module, Id value) {
  std::string member;
  for (int step = 0; step < kMostSteps; ++step) {
    const Instruction& source = module.definition(value);
    const Op op = source.op();
    if (source.isAccessChain()) {
      member = module.memberName(module.pointeeType(source[3]), module.constant(source[4]).value_or(0));
    } else if (op != Op::OpCopyObject && op != Op::OpSampledImage && op != Op::OpImage &&
               (op != Op::OpLoad || imageTypeOf(module, value).words.empty())) {
      break;
    }
    value = source[3];
  }
  const std::string name = module.name(value);
  return name.empty() || member.empty() ? name + member : name + "." + member;
}

// True for what is worked out from constants, push constants and uniforms alone.
bool isSameForAll(const Module& module, Id value, int& steps_left) {
  const Instruction& source = module.definition(value);
  const Op op = source.op();
  if (op == Op::OpVariable) {
    const spv::StorageClass storage = module.storageClass(value);
    return storage == spv::StorageClass::PushConstant ||
           (storage == spv::StorageClass::Uniform && describeMemory(module, value, 0).uniform);
  }
  const bool is_pure = source.isAccessChain() || op == Op::OpLoad || op == Op::OpCompositeConstruct ||
                       (op >= Op::OpConvertFToU && op <= Op::OpBitCount);
  const Words operands = op == Op::OpLoad ? source.from(3).first(source.words.size() > 3 ? 1 : 0) : source.from(3);
  return (op >= Op::OpConstantTrue && op <= Op::OpSpecConstantOp) ||
         (is_pure && --steps_left > 0 && std::all_of(operands.begin(), operands.end(), [&](Id operand) {
            return isSameForAll(module, operand, steps_left);
          }));
}

std::string nameOfInstruction(Op op) {
  static const std::map<Op, const char*> kNames{{Op::OpLoad, "OpLoad"},
                                                {Op::OpStore, "OpStore"},
                                                {Op::OpCopyMemory, "OpCopyMemory"},
                                                {Op::OpImageRead, "OpImageRead"},
                                                {Op::OpImageWrite, "OpImageWrite"},
                                                {Op::OpImageFetch, "OpImageFetch"},
                                                {Op::OpAtomicIAdd, "OpAtomicIAdd"},
                                                {Op::OpControlBarrier, "OpControlBarrier"}};
  return kNames.contains(op) ? kNames.at(op) : "opcode " + std::to_string(static_cast<std::uint32_t>(op));
}

}  // namespace

SourcePlace placeOf(const Module& module, std::uint32_t word, std::uint32_t use) {
  LineFollower lines(module);
  for (const Instruction& instruction : module.instructions()) {
    if (module.offsetOf(instruction) != word) {
      lines.pass(instruction);
      continue;
    }
    SourcePlace place = lines.place();
    place.instruction = nameOfInstruction(instruction.op());
    for (const AccessSite& site : accessesBy(module, instruction)) {
      place.variable = site.use == use ? variableBehind(module, site.pointer) : place.variable;
    }
    const Id stored = instruction[instruction.op() == Op::OpImageWrite ? 3 : 2];
    if (int steps_left = kMostSteps;
        use == kWrite && instruction.op() != Op::OpCopyMemory && isSameForAll(module, stored, steps_left)) {
      place.stored_value = stored;
    }
    return place;
  }
  return {};
}

}  // namespace rollscope::spirv
