#include "tests/end_to_end/races/recorded_run.h"

#include <gmock/gmock.h>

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

std::vector<std::string> kernelRunner(std::vector<std::string> steps) {
  steps.insert(steps.begin(), buildPath("test-bin/kernel-runner"));
  return steps;
}

}  // namespace rollscope::test
