#include "tests/end_to_end/races/recorded_run.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "capture_format/support/bytes.h"
#include "tests/support/shaders.h"

namespace rollscope::test {

std::vector<Json> RecordedRun::findings(std::string_view id) const {
  std::vector<Json> found;
  for (const Json& finding : report.at("findings")) {
    if (finding.at("id") == id) {
      found.push_back(finding);
    }
  }
  return found;
}

int RecordedRun::count(std::string_view id) const {
  int total = 0;
  for (const Json& finding : findings(id)) {
    total += finding.at("count").get<int>();
  }
  return total;
}

std::vector<std::string> RecordedRun::unchecked() const {
  std::vector<std::string> parts;
  for (const Json& entry : report.at("races").at("unchecked")) {
    parts.push_back(entry.at("what"));
  }
  return parts;
}

std::string RecordedRun::coverage(std::string_view id) const {
  const Json& rules = report.at("rules");
  return std::find_if(rules.begin(), rules.end(), [&](const Json& rule) { return rule.at("id") == id; })->at("checked");
}

RecordedRun recordAndReport(const std::vector<std::string>& options, const std::vector<std::string>& program) {
  const TempFolder folder;
  const std::string capture = folder / "run.rscap";
  std::vector<std::string> command{
      "env", "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation", buildPath("bin/rollscope"), "record", "-o", capture};
  command.insert(command.end(), options.begin(), options.end());
  command.emplace_back("--");
  command.insert(command.end(), program.begin(), program.end());
  const CommandResult recorded = runCommand(command);
  EXPECT_THAT(recorded.out + recorded.err, testing::Not(testing::HasSubstr("Validation Error")));
  const CommandResult reported = runRollscope({"report", capture, "--json"});
  EXPECT_EQ(reported.status, 0) << recorded.err << reported.err;
  return {recorded, Json::parse(reported.out)};
}

std::string compiledKernel(const TempFolder& folder, const std::string& name, const std::string& environment) {
  const auto words = compileGlsl(readFile(sourcePath("tests/end_to_end/races/kernels/" + name + ".comp")), environment);
  return '"' + folder.write(name + ".spv", asText(asBytes(Words(words)))).string() + '"';
}

std::string kernelWithBody(const TempFolder& folder, const std::string& name, const std::string& body,
                           const std::string& declarations) {
  std::string source = R"(#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_KHR_shader_subgroup_basic : require
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer Source { uint src[]; };
    layout(binding = 1) buffer Destination { uint dst[]; };
    layout(set = 1, binding = 0, r32ui) uniform uimage2D picture;
    layout(set = 1, binding = 1, r32ui) uniform uimageBuffer texels;
    layout(buffer_reference) buffer Far { uint at[]; };
    layout(push_constant) uniform Constants { Far far; };
    shared uint tile[64];
    #define id gl_GlobalInvocationID.x
    #define lane gl_LocalInvocationIndex
    #define group gl_WorkGroupID.x
  )" + declarations + " void main() {";
  source.append(99 - std::count(source.begin(), source.end(), '\n'), '\n');
  const auto words = compileGlsl(source + body + "\n}\n", "vulkan1.2", {"-g"});
  return '"' + folder.write(name + ".spv", asText(asBytes(Words(words)))).string() + '"';
}

std::vector<std::string> kernelRunner(std::vector<std::string> steps) {
  steps.insert(steps.begin(), buildPath("test-bin/kernel-runner"));
  return steps;
}

}  // namespace rollscope::test
