#include <gmock/gmock.h>

#include <random>
#include <spirv-tools/libspirv.hpp>

#include "app/recorder/injected/instrument/dispatch_plan.h"
#include "core/analysis/kernels/index_comparison.h"
#include "tests/support/files.h"
#include "tests/support/shaders.h"

namespace rollscope::spirv {
namespace {

using test::compileGlsl;
using testing::HasSubstr;
using Code = std::vector<std::uint32_t>;

ShaderSummary summaryOf(const Code& code) { return traceAccesses(Module::parse(code).value(), "main").value().summary; }

Result<RewrittenShader> rewrite(const Code& code, const char* entry = "main") {
  const auto module = Module::parse(code);
  const auto accesses = module ? traceAccesses(*module, entry) : fail(module.error());
  return accesses ? addChecks(*module, *accesses, {0x1234'5678'9000, 1}) : fail(accesses.error());
}

void expectValidRewrite(const Code& code, spv_target_env environment, const char* entry = "main") {
  const auto rewritten = rewrite(code, entry);
  ASSERT_TRUE(rewritten) << rewritten.error().message;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer([](auto, auto, auto, const char* message) { ADD_FAILURE() << message; });
  EXPECT_TRUE(tools.Validate(rewritten->words));
}

// Buffers a and b hold words, p holds pairs, and i is the invocation.
Code kernel(const std::string& body, const std::string& declarations = "") {
  return compileGlsl("#version 450\n" + declarations + R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer A { uint a[]; };
    layout(set = 1, binding = 3) buffer B { uint b[]; };
    layout(binding = 1) buffer P { uvec2 p[]; };
    uint get(uint at) { return a[at]; }
    void unused() { b[0] = 1; }
    void main() { uint i = gl_GlobalInvocationID.x; )" +
                     body + "}");
}

// Functions take pointers into buffers, which GLSL cannot express. `pick` defines %picked from %pa and %pb.
Code withVariablePointers(const std::string& pick) {
  Code code;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
  EXPECT_TRUE(tools.Assemble(R"(
    OpCapability Shader
    OpCapability VariablePointers
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpEntryPoint GLCompute %other "other"
    OpExecutionMode %main LocalSize 1 1 1
    OpExecutionMode %other LocalSize 2 1 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %a DescriptorSet 0
    OpDecorate %a Binding 0
    OpDecorate %b DescriptorSet 0
    OpDecorate %b Binding 1
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %block = OpTypeStruct %int
    %to_block = OpTypePointer StorageBuffer %block
    %to_int = OpTypePointer StorageBuffer %int
    %plain = OpTypeFunction %void
    %of_pointer = OpTypeFunction %void %to_int
    %zero = OpConstant %int 0
    %choice = OpSpecConstantTrue %bool
    %a = OpVariable %to_block StorageBuffer
    %b = OpVariable %to_block StorageBuffer
    %clear = OpFunction %void None %of_pointer
    %target = OpFunctionParameter %to_int
    %clear_start = OpLabel
    OpStore %target %zero
    OpReturn
    OpFunctionEnd
    %other = OpFunction %void None %plain
    %other_start = OpLabel
    %from = OpAccessChain %to_int %a %zero
    %to = OpAccessChain %to_int %b %zero
    OpCopyMemory %to %from
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %plain
    %start = OpLabel
    %pa = OpAccessChain %to_int %a %zero
    %pb = OpAccessChain %to_int %b %zero
  )" + pick + R"(
    %call = OpFunctionCall %void %clear %picked
    OpReturn
    OpFunctionEnd)",
                             &code));
  return code;
}

constexpr const char* kSelect = "%copy = OpCopyObject %to_int %pb\n %picked = OpSelect %to_int %choice %pa %copy";

TEST(SpirvAccesses, FollowUseAndNotQualifiers) {
  const ShaderSummary summary = summaryOf(kernel("atomicAdd(b[0], get(i));"));
  ASSERT_EQ(summary.buffers.size(), 2U);
  EXPECT_EQ(summary.buffers[0].name, "a");
  EXPECT_EQ(summary.buffers[0].uses, kRead);
  EXPECT_EQ(summary.buffers[1].set, 1U);
  EXPECT_EQ(summary.buffers[1].binding, 3U);
  EXPECT_EQ(summary.buffers[1].uses, kAtomicRead | kAtomicWrite);
  EXPECT_EQ(summary.traits, kListsAllMemory);
}

TEST(SpirvAccesses, FollowPointersThroughCallsSelectsAndCopies) {
  const Code code = withVariablePointers(kSelect);
  const ShaderSummary summary = summaryOf(code);
  ASSERT_EQ(summary.buffers.size(), 2U);
  EXPECT_EQ(summary.buffers[0].uses, kWrite);
  EXPECT_EQ(summary.buffers[1].uses, kWrite);
  const ShaderSummary other = traceAccesses(Module::parse(code).value(), "other").value().summary;
  EXPECT_EQ(other.buffers.at(0).uses, kRead);
  EXPECT_EQ(other.buffers.at(1).uses, kWrite);
}

TEST(SpirvAccesses, TellDescriptorArrayElementsApart) {
  const std::string arrays =
      "layout(binding = 5) uniform U { uint u; } us[3]; layout(binding = 6) buffer S { uint s; } ss[2];";
  const ShaderSummary summary = summaryOf(kernel("ss[gl_WorkGroupID.x].s = us[2].u;", arrays));
  ASSERT_EQ(summary.buffers.size(), 3U);
  EXPECT_TRUE(summary.buffers[1].chosen_at_run_time);
  EXPECT_EQ(summary.buffers[1].element, 1U);
  EXPECT_TRUE(summary.buffers[2].uniform);
  EXPECT_EQ(summary.buffers[2].element, 2U);
}

TEST(SpirvAccesses, NoteMemoryWithoutABinding) {
  const std::string declarations = R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer R { uint r; };
    layout(push_constant) uniform C { R c; };
    layout(binding = 7, r32ui) uniform uimage2D picture;
    shared uint s;)";
  const Code code = kernel("s = c.r; imageStore(picture, ivec2(i), uvec4(s));", declarations);
  EXPECT_EQ(summaryOf(code).traits, kListsAllMemory | kUsesSharedMemory | kUsesStorageImages | kUsesDeviceAddresses);
  expectValidRewrite(code, SPV_ENV_VULKAN_1_1);
}

TEST(SpirvIndices, SuspectOnlyAStoreBesideAnotherIndex) {
  const std::pair<const char*, bool> cases[] = {
      {"a[i] = a[i + 1];", true},
      {"a[i] = get(i - 1);", true},
      {"a[i] = a[0];", true},
      {"uint sum = 0; for (uint k = 0; k < 3; ++k) { sum += a[i + k]; } a[i] = sum;", true},
      {"p[i].x = p[i + 1].x;", true},
      {"a[i] += get(gl_GlobalInvocationID.x);", false},
      {"a[i] = b[i + 1];", false},
      {"a[2 * i] = a[2 * i + 1];", false},
      {"a[i + 4] = a[2 + i + 2];", false},
      {"p[i].x = p[i + 1].y;", false},
      {"atomicAdd(a[i], 1); atomicAdd(a[i + 1], 1);", false},
      {"for (uint j = i; j < 999; j += 64) { a[j] = 1; } for (uint k = i; k < 999; k += 64) { a[k] += 1; }", false},
  };
  for (const auto& [body, suspect] : cases) {
    const Code code = kernel(body);
    const Module module = Module::parse(code).value();
    const std::vector<BufferUse> buffers = races::compareIndices(module, traceAccesses(module, "main").value()).buffers;
    EXPECT_EQ(std::any_of(buffers.begin(), buffers.end(), [](const BufferUse& use) { return use.suspect_sites != 0; }),
              suspect)
        << body;
  }
}

TEST(SpirvRewriter, GivesValidModulesForEveryVersion) {
  const std::pair<const char*, spv_target_env> versions[] = {{"spirv1.0", SPV_ENV_VULKAN_1_0},
                                                             {"spirv1.3", SPV_ENV_VULKAN_1_1},
                                                             {"spirv1.4", SPV_ENV_VULKAN_1_1_SPIRV_1_4},
                                                             {"spirv1.5", SPV_ENV_VULKAN_1_2},
                                                             {"spirv1.6", SPV_ENV_VULKAN_1_3}};
  for (const auto& [version, environment] : versions) {
    for (const std::string name : {"scan_in_one_group", "struct_copy", "descriptor_array", "weak_barrier"}) {
      SCOPED_TRACE(name + " as " + version);
      expectValidRewrite(
          compileGlsl(test::readFile(test::sourcePath("tests/end_to_end/races/kernels/" + name + ".comp")), version),
          environment);
    }
  }
}

TEST(SpirvRewriter, GivesValidModulesForLessCommonShaders) {
  const std::string source = R"(#version 450
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(local_size_x_id = 0) in;
    layout(binding = 0) buffer A { float16_t halves[4]; dmat2x3 matrices[2]; float whole; int a[]; };
    void main() {
      for (int k = 0; k < a[gl_WorkGroupID.y]; ++k) { halves[k] = float16_t(matrices[k][k][k]); }
      matrices[0] = matrices[int16_t(gl_LocalInvocationIndex)];
      a[1] = int(modf(float(gl_NumWorkGroups.x), whole));
    })";
  expectValidRewrite(compileGlsl(source, "vulkan1.2"), SPV_ENV_VULKAN_1_2);
  expectValidRewrite(compileGlsl(source, "vulkan1.2", {"-g"}), SPV_ENV_VULKAN_1_2);
  expectValidRewrite(compileGlsl(source, "vulkan1.2", {"-Os"}), SPV_ENV_VULKAN_1_2);
  const Code halves = compileGlsl(source, "vulkan1.2");
  const hazards::Commands commands{.shaders = {{summaryOf(halves)}}, .buffers = {{}}};
  const DispatchPlan plan(rewrite(halves).value().checks, {commands, {.ranges = {{.size_bytes = 100}}}, 1});
  EXPECT_EQ(plan.scratchBytes(), 100 / 2 * 32U) << "each half has a cell";
  expectValidRewrite(kernel("a[i] = 1; barrier();", "#pragma use_vulkan_memory_model\n"), SPV_ENV_VULKAN_1_1);
  expectValidRewrite(withVariablePointers(kSelect), SPV_ENV_VULKAN_1_1);
  expectValidRewrite(withVariablePointers(kSelect), SPV_ENV_VULKAN_1_1, "other");
}

TEST(SpirvRewriter, SaysWhyItCannotFollowAPointer) {
  const Code code = withVariablePointers("OpBranch %next\n %next = OpLabel\n %picked = OpPhi %to_int %pb %start");
  EXPECT_EQ(summaryOf(code).buffers.at(0).binding, 1U);
  EXPECT_THAT(rewrite(code).error().message, HasSubstr("cannot be followed"));
}

TEST(SpirvModule, NamesWhatIsWrongWithBadInput) {
  Code code = kernel("a[i] = 1;");
  EXPECT_THAT(rewrite(code, "absent").error().message, HasSubstr("no compute entry point named 'absent'"));
  EXPECT_THAT(rewrite({1, 2, 3, 4, 5}).error().message, HasSubstr("not SPIR-V"));
  code.resize(kHeaderWords + 1);
  EXPECT_THAT(rewrite(code).error().message, HasSubstr("at word 5 declares 2 words but 1 remain"));
}

TEST(SpirvModule, SurvivesDamagedWords) {
  const Code original = kernel("for (uint k = 0; k < i; ++k) { p[k] = p[get(i)]; barrier(); }");
  std::mt19937 random(1);
  int rewritten_count = 0;
  for (int round = 0; round < 300; ++round) {
    Code code = original;
    code[random() % code.size()] = random() % 100;
    if (const auto rewritten = rewrite(code)) {
      ++rewritten_count;
      EXPECT_EQ(rewritten->words[0], spv::MagicNumber);
      EXPECT_GT(rewritten->words.size(), code.size());
    }
  }
  EXPECT_GT(rewritten_count, 30);
}

}  // namespace
}  // namespace rollscope::spirv
