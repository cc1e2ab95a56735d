#include "app/recorder/injected/instrument/rewriter.h"

#include <algorithm>
#include <set>

#include "app/recorder/injected/instrument/addresses.h"
#include "app/recorder/injected/instrument/shadow_code.h"
#include "app/recorder/injected/instrument/shadow_layout.h"

namespace rollscope::spirv {
namespace {

constexpr std::uint32_t kVersionWithFullInterface = 0x10400;
constexpr std::size_t kMostAddedWords = 1 << 22;

// Drivers inline every call, and lavapipe's compile time grows with the square of their number. So a shader
// that touches more cells than this walks its vectors and structures in loops.
constexpr std::uint32_t kMostUnrolledCells = 20;

// Everything before the types.
bool isPreamble(Op op) {
  static const std::set<Op> kPreamble{Op::OpCapability,          Op::OpExtension,       Op::OpExtInstImport,
                                      Op::OpMemoryModel,         Op::OpEntryPoint,      Op::OpExecutionMode,
                                      Op::OpExecutionModeId,     Op::OpString,          Op::OpSource,
                                      Op::OpSourceExtension,     Op::OpSourceContinued, Op::OpName,
                                      Op::OpMemberName,          Op::OpModuleProcessed, Op::OpDecorate,
                                      Op::OpMemberDecorate,      Op::OpDecorateId,      Op::OpDecorateString,
                                      Op::OpMemberDecorateString};
  return kPreamble.contains(op);
}

void appendWords(WordList& out, Words words) { out.insert(out.end(), words.begin(), words.end()); }

class ShadowRewriter {
 public:
  ShadowRewriter(const Module& module, const ShaderAccesses& accesses, const RewriteOptions& options)
      : module_(module),
        accesses_(accesses),
        functions_(module.functionsCalledFrom(accesses.entry.function)),
        declarations_(module),
        options_(surveyModule(options)),
        shadow_(module, accesses.entry, declarations_, options_),
        addresses_(module, accesses) {}

  Result<RewrittenShader> rewrite() {
    if (const Status planned = planSites(); !planned) {
      return fail(planned.error());
    }
    for (const Touch& touch : touches_) {
      emit(touch);
      if (added_words_ > kMostAddedWords) {
        return fail("it has too many buffer accesses");
      }
    }
    for (const Id function : functions_) {
      for (const Instruction& instruction : module_.function(function)) {
        if (isWorkgroupBarrier(instruction)) {
          Code code = codeBefore(instruction);
          shadow_.passBarrier(code, ordersBuffers(instruction));
        } else if (instruction.op() == Op::OpFunctionCall) {
          Code code = codeBefore(instruction);
          if (const Status passed = addresses_.passPointers(code, instruction); !passed) {
            return fail(passed.error());
          }
        }
      }
    }
    return RewrittenShader{assemble(), bytes_per_cell_};
  }

 private:
  struct Touch {
    const AccessSite* site;
    Address address;
    std::vector<ByteRun> runs;
  };

  Code codeBefore(const Instruction& instruction) { return {declarations_, insertions_[&instruction]}; }

  bool isWorkgroupBarrier(const Instruction& instruction) const {
    return instruction.op() == Op::OpControlBarrier && module_.constant(instruction[1]) != word(spv::Scope::Subgroup);
  }

  bool isWorkgroupFence(const Instruction& instruction) const {
    return instruction.op() == Op::OpMemoryBarrier && module_.constant(instruction[1]) != word(spv::Scope::Subgroup) &&
           coversBuffers(module_, instruction[2]);
  }

  // GLSL pairs barrier() with a separate fence, which only the writers need to execute. So a fence anywhere
  // counts for every barrier.
  bool ordersBuffers(const Instruction& barrier) const { return has_fence_ || coversBuffers(module_, barrier[3]); }

  ShadowOptions surveyModule(const RewriteOptions& request) {
    ShadowOptions options{.control_address = request.control_address,
                          .device_clock = request.device_clock,
                          .checks_threads = (accesses_.summary.traits & kOrdersBuffersInSubgroups) == 0};
    for (const Instruction& instruction : module_.instructions()) {
      options.vulkan_memory_model |=
          instruction.op() == Op::OpMemoryModel && instruction[2] == word(spv::MemoryModel::Vulkan);
    }
    for (const Id function : functions_) {
      for (const Instruction& instruction : module_.function(function)) {
        has_fence_ |= isWorkgroupFence(instruction);
        options.has_barriers |= isWorkgroupBarrier(instruction);
        options.has_weak_barriers |= isWorkgroupBarrier(instruction) && !ordersBuffers(instruction);
        noteOperands(instruction);
      }
    }
    options.has_weak_barriers &= !has_fence_;
    return options;
  }

  // Compilers load a whole vector to use a swizzle of it, which would make a race of v.xy against v.zw.
  // A literal that happens to equal an id only makes the load count in full.
  void noteOperands(const Instruction& instruction) {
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

  Result<std::vector<ByteRun>> bytesTouched(const AccessSite& site, const LaidOutType& type) const {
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

  Status planSites() {
    const std::vector<BufferUse>& buffers = accesses_.summary.buffers;
    if (buffers.size() >= shadow::kMostSlots) {
      return fail("it uses " + std::to_string(buffers.size()) + " buffers, more than the checker's limit");
    }
    for (const AccessSite& site : accesses_.sites) {
      if (std::all_of(site.buffers.begin(), site.buffers.end(), [&](auto index) { return buffers[index].uniform; })) {
        continue;
      }
      if (!site.known_extent) {
        return fail("it loads or stores cooperative matrices");
      }
      Code code = codeBefore(*site.instruction);
      const auto address = addresses_.addressOf(code, site.pointer);
      auto runs = address ? bytesTouched(site, address->type) : fail(address.error());
      if (!runs) {
        return fail(runs.error());
      }
      for (const ByteRun& run : *runs) {
        bytes_per_cell_ = std::min(bytes_per_cell_, 1U << std::countr_zero(run.offset | run.size | 4));
        touched_bytes_ += run.size;
      }
      if (site.instruction->op() == Op::OpAtomicCompareExchange) {
        swapped_.insert(site.buffers.begin(), site.buffers.end());
      }
      touches_.push_back({&site, *address, std::move(*runs)});
    }
    return {};
  }

  // A compare-and-swap loop starts from a plain read whose staleness it repairs, so that read counts as atomic.
  std::uint32_t flagsOf(const AccessSite& site) const {
    if (site.use == kRead) {
      return swapped_.contains(site.buffers.front()) ? 0 : shadow::kWasRead;
    }
    if (site.use == kWrite) {
      return shadow::kWasWritten;
    }
    return (site.use & kAtomicWrite) != 0 ? shadow::kWasWrittenAtomically : 0;
  }

  void emit(const Touch& touch) {
    Code code = codeBefore(*touch.site->instruction);
    if (touch.site->suspect_bit != 0) {
      shadow_.noteSite(code, touch.site->suspect_bit);
    }
    const Id slot = shadow_.loadSlot(code, touch.address.slot);
    const Id cell = code.value(Op::OpUDiv, {touch.address.offset_bytes, code.number(bytes_per_cell_)});
    for (const ByteRun& run : touch.runs) {
      const std::uint32_t first = run.offset / bytes_per_cell_;
      const std::uint32_t count = run.size / bytes_per_cell_;
      if (count > 1 && touched_bytes_ / bytes_per_cell_ > kMostUnrolledCells) {
        shadow_.touchInLoop(code, slot, code.add(cell, code.number(first)), count, flagsOf(*touch.site));
        continue;
      }
      for (std::uint32_t index = first; index < first + count; ++index) {
        shadow_.touch(code, slot, code.add(cell, code.number(index)), flagsOf(*touch.site));
      }
    }
    added_words_ += insertions_[touch.site->instruction].size();
  }

  void appendRequirements(WordList& out) const {
    appendInstruction(out, Op::OpCapability, {word(spv::Capability::PhysicalStorageBufferAddresses)});
    if (options_.device_clock) {
      appendInstruction(out, Op::OpCapability, {word(spv::Capability::ShaderClockKHR)});
      appendInstruction(out, Op::OpExtension, textWords("SPV_KHR_shader_clock"));
    }
    appendInstruction(out, Op::OpExtension, textWords("SPV_KHR_physical_storage_buffer"));
  }

  void appendEntryPoint(WordList& out) const {
    const EntryPoint& entry = accesses_.entry;
    std::set<Id> interface(entry.interface.begin(), entry.interface.end());
    for (const Id input : shadow_.inputs()) {
      interface.insert(input);
    }
    if (module_.version() >= kVersionWithFullInterface) {
      interface.insert(declarations_.privateVariables().begin(), declarations_.privateVariables().end());
    }
    WordList operands{word(spv::ExecutionModel::GLCompute), shadow_.entryFunction()};
    appendWords(operands, textWords(entry.name));
    operands.insert(operands.end(), interface.begin(), interface.end());
    appendInstruction(out, Op::OpEntryPoint, operands);
  }

  void appendOriginal(WordList& out, const Instruction& instruction) const {
    switch (instruction.op()) {
      case Op::OpMemoryModel:
        appendInstruction(out, Op::OpMemoryModel,
                          {word(spv::AddressingModel::PhysicalStorageBuffer64), instruction[2]});
        appendEntryPoint(out);
        break;
      case Op::OpEntryPoint:
        break;
      case Op::OpExecutionMode:
      case Op::OpExecutionModeId:
        if (instruction[1] == accesses_.entry.function) {
          WordList operands{shadow_.entryFunction()};
          appendWords(operands, instruction.from(2));
          appendInstruction(out, instruction.op(), operands);
        }
        break;
      default:
        if (const auto inserted = insertions_.find(&instruction); inserted != insertions_.end()) {
          appendWords(out, inserted->second);
        }
        appendWords(out, instruction.words);
    }
  }

  WordList assemble() {
    const WordList added_functions = shadow_.functions();
    WordList out;
    appendWords(out, module_.words().first(kHeaderWords));
    out[3] = declarations_.idBound();
    auto next = module_.instructions().begin();
    const auto copy_while = [&](const auto& belongs) {
      for (; next != module_.instructions().end() && belongs(next->op()); ++next) {
        appendOriginal(out, *next);
      }
    };
    copy_while([](Op op) { return op == Op::OpCapability; });
    appendRequirements(out);
    copy_while(isPreamble);
    appendWords(out, declarations_.annotations());
    copy_while([](Op op) { return op != Op::OpFunction; });
    appendWords(out, declarations_.globals());
    copy_while([](Op) { return true; });
    appendWords(out, added_functions);
    return out;
  }

  const Module& module_;
  const ShaderAccesses& accesses_;
  std::vector<Id> functions_;
  Declarations declarations_;
  bool has_fence_ = false;
  std::unordered_map<Id, std::uint32_t> components_used_;
  ShadowOptions options_;  // surveyModule fills in the two above
  ShadowCode shadow_;
  AddressCode addresses_;
  std::vector<Touch> touches_;
  std::set<std::uint32_t> swapped_;
  std::uint32_t bytes_per_cell_ = 4;
  std::uint64_t touched_bytes_ = 0;
  std::unordered_map<const Instruction*, WordList> insertions_;
  std::size_t added_words_ = 0;
};

}  // namespace

Result<RewrittenShader> addShadowMemory(const Module& module, const ShaderAccesses& accesses,
                                        const RewriteOptions& options) {
  return ShadowRewriter(module, accesses, options).rewrite();
}

}  // namespace rollscope::spirv
