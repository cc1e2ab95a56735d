#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/end_to_end/races/recorded_run.h"

namespace rollscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The words follow from each kernel's indices, with 256 invocations in all.
struct Kernel {
  std::string name;
  int groups;
  int words_between;
  int words_within;

  bool isClean() const { return words_between + words_within == 0; }
};

const std::vector<Kernel> kInBothLanguages{
    {"stencil_in_place", 4, 6, 250}, {"scan_across_groups", 4, 192, 0}, {"big_group_no_barriers", 1, 0, 256},
    {"scatter_colliding", 4, 16, 0}, {"reduction_plain", 4, 1, 0},      {"tile_in_place", 4, 12, 0},
    {"weak_barrier", 4, 0, 256},     {"struct_copy", 4, 256 * 11, 0},   {"stencil_two_buffers", 4, 0, 0},
    {"scan_in_one_group", 1, 0, 0},  {"scatter_permuting", 4, 0, 0},    {"reduction_atomic", 4, 0, 0},
    {"append_atomic", 4, 0, 0},      {"reverse_in_group", 4, 0, 0},     {"struct_members", 4, 0, 0},
};

const std::vector<Kernel> kInGlslOnly{
    {"counter_reset", 4, 1, 0},      {"atomic_peek", 4, 1, 0},      {"matrix_rows", 4, 1, 0},
    {"descriptor_array", 4, 128, 0}, {"subgroup_fence", 4, 0, 256}, {"compare_and_swap", 4, 0, 0},
    {"swizzles", 4, 0, 0},           {"own_bytes", 4, 0, 0},        {"out_of_bounds", 4, 0, 0},
};

// Deno gives its pipelines no names, so findings are matched to kernels by the order of their dispatches.
void expectRaces(const RecordedRun& run, const std::vector<Kernel>& kernels) {
  std::vector<Json> races = run.findings("workgroup-race");
  std::sort(races.begin(), races.end(), [](const Json& a, const Json& b) { return a["dispatch"] < b["dispatch"]; });
  ASSERT_EQ(races.size(), kernels.size()) << Json(races);
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    EXPECT_EQ(races[index]["words_between_workgroups"], kernels[index].words_between) << kernels[index].name;
    EXPECT_EQ(races[index]["words_within_workgroups"], kernels[index].words_within) << kernels[index].name;
  }
}

// `program_for` makes the command that runs the kernels.
template <typename MakeProgram>
void expectVerdicts(std::vector<Kernel> kernels, const MakeProgram& program_for) {
  const auto first_racy = std::stable_partition(kernels.begin(), kernels.end(), std::mem_fn(&Kernel::isClean));
  for (const std::vector<Kernel>& group :
       {std::vector(kernels.begin(), first_racy), std::vector(first_racy, kernels.end())}) {
    const std::vector<std::string> program = program_for(group);
    const RecordedRun run = recordAndReport({"--check-races"}, program);
    ASSERT_EQ(run.program.status, 0) << run.program.err;
    EXPECT_EQ(run.report["races"]["shadowed_dispatches"], group.size()) << run.report["races"];
    EXPECT_EQ(run.count("missing-barrier"), 0);
    EXPECT_THAT(run.findings("possible-race"), testing::IsEmpty());
    expectRaces(run, group.front().isClean() ? std::vector<Kernel>{} : group);
    if (group.front().isClean()) {
      EXPECT_EQ(run.program.out, runCommand(program).out) << "instrumenting changed a result";
    }
  }
}

void expectGlslVerdicts(const std::vector<Kernel>& kernels, const std::string& environment) {
  const TempFolder folder;
  expectVerdicts(kernels, [&](const std::vector<Kernel>& group) {
    std::vector<std::string> steps;
    for (const Kernel& kernel : group) {
      // Some kernels index by what they find, so each starts from the same data.
      steps.insert(steps.end(),
                   {"copy c b", "barrier transfer compute",
                    fmt::format("dispatch {} {} a b", compiledKernel(folder, kernel.name, environment), kernel.groups),
                    "barrier compute transfer", fmt::format("copy b:0:1024 d:{}:1024", 256 * steps.size() % 31744),
                    "barrier transfer transfer", "copy c a"});
    }
    return kernelRunner(steps);
  });
}

TEST(KernelRaces, GlslForVulkan10) { expectGlslVerdicts(kInBothLanguages, "vulkan1.0"); }

TEST(KernelRaces, GlslCornersForVulkan13) { expectGlslVerdicts(kInGlslOnly, "vulkan1.3"); }

TEST(KernelRaces, WgslUnderDeno) {
  if (runCommand({"sh", "-c", "command -v deno"}).status != 0) {
    GTEST_SKIP() << "deno is not on PATH";
  }
  expectVerdicts(kInBothLanguages, [](const std::vector<Kernel>& group) {
    const std::string folder = sourcePath("tests/end_to_end/races/");
    std::vector<std::string> command{
        "env", "DENO_WEBGPU_BACKEND=vulkan", "DENO_NO_UPDATE_CHECK=1", "deno",
        "run", "--unstable-webgpu",          "--allow-read",           folder + "run_kernel.ts"};
    for (const Kernel& kernel : group) {
      command.insert(command.end(), {folder + "kernels/" + kernel.name + ".wgsl", std::to_string(kernel.groups)});
    }
    return command;
  });
}

RecordedRun checkKernel(const std::string& name, std::vector<std::string> steps, bool with_proof = true) {
  const TempFolder folder;
  const std::string kernel = compiledKernel(folder, name);
  for (std::string& step : steps) {
    step = fmt::format(fmt::runtime(step), kernel);
  }
  return recordAndReport(with_proof ? std::vector<std::string>{"--check-races"} : std::vector<std::string>{},
                         kernelRunner(steps));
}

TEST(KernelRaces, AliasedBindingsShareTheirShadow) {
  const std::vector<std::string> shifted{"dispatch {} 4 a:256:1024 a:512:1024"};
  const Json race = checkKernel("copy", shifted).findings("workgroup-race").at(0);
  EXPECT_EQ(race["words_between_workgroups"], 192);
  EXPECT_EQ(race["bindings"][0]["binding"], 1);
  EXPECT_EQ(race["bindings"][0]["ranges"][0],
            Json({{"kind", "between_workgroups"}, {"offset_bytes", 512}, {"size_bytes", 256}, {"workgroups", {0, 1}}}));
  EXPECT_EQ(checkKernel("copy", shifted, false).count("possible-race"), 1);

  const RecordedRun in_place = checkKernel("copy", {"dispatch {} 4 a a"});
  EXPECT_EQ(in_place.count("workgroup-race") + in_place.count("possible-race"), 0);
}

TEST(KernelRaces, IndirectSecondaryAndResubmittedDispatchesAreEachChecked) {
  const RecordedRun run = checkKernel(
      "stencil_in_place", {"indirect {} d a b", "secondary", "dispatch {} 4 a c", "end-secondary", "again"});
  EXPECT_EQ(run.count("workgroup-race"), 4);
  EXPECT_THAT(run.findings("workgroup-race").at(0)["message"].get<std::string>(),
              HasSubstr("race on 6 words a dispatch"));
}

TEST(KernelRaces, WorkgroupsCountFromTheBaseOfTheDispatch) {
  const RecordedRun run = checkKernel("stencil_in_place", {"dispatch {} 0 a b", "base {} 2 a b"});
  EXPECT_EQ(run.report["races"]["shadowed_dispatches"], 2);
  const Json race = run.findings("workgroup-race").at(0);
  EXPECT_EQ(race["dispatch"], 1);
  EXPECT_EQ(race["words_between_workgroups"], 2);
  EXPECT_THAT(
      race["bindings"][0]["ranges"],
      testing::Contains(Json(
          {{"kind", "between_workgroups"}, {"offset_bytes", 191 * 4}, {"size_bytes", 8}, {"workgroups", {0, 1}}})));
}

TEST(KernelRaces, HintStaysForAccessesThatNeverRan) {
  const RecordedRun run = checkKernel("branch_not_taken", {"dispatch {} 4 a b"});
  EXPECT_EQ(run.count("workgroup-race"), 0);
  EXPECT_THAT(run.findings("possible-race").at(0)["message"].get<std::string>(), HasSubstr("never ran"));
}

TEST(KernelRaces, HandOverThroughAFenceAndAnAtomicIsNoRace) {
  const RecordedRun run = checkKernel("last_group_sums", {"dispatch {} 4 a b"});
  EXPECT_EQ(run.count("workgroup-race") + run.count("possible-race"), 0);
  EXPECT_EQ(run.coverage("workgroup-race"), "yes");
}

TEST(KernelRaces, LoopsThatTheDriverCutsShortAreNoProof) {
  const RecordedRun run = checkKernel("long_loop", {"dispatch {} 1 a b"});
  const bool was_cut = run.program.out != runCommand(kernelRunner({})).out;
  EXPECT_EQ(run.unchecked().size(), was_cut ? 1U : 0U);
}

TEST(KernelRaces, ShaderThatCannotBeRewrittenRunsUnchangedAndKeepsItsHint) {
  const RecordedRun run = checkKernel("huge_copy", {"dispatch {} 1 a b"});
  EXPECT_EQ(run.program.out, checkKernel("huge_copy", {"dispatch {} 1 a b"}, false).program.out);
  EXPECT_THAT(run.unchecked(), ElementsAre("the whole shader"));
  EXPECT_THAT(run.report["races"]["unchecked"][0]["reason"].get<std::string>(), HasSubstr("too large"));
  EXPECT_EQ(run.count("possible-race"), 1);
}

}  // namespace
}  // namespace rollscope::test
