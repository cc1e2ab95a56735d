// Holds the JSON and CSV that scripts read to what earlier releases gave. Keys and columns may be added. After
// correcting a wrong result, run these tests with ROLLSCOPE_UPDATE_GOLDEN=1 and read the difference.
#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/read_back.h"

namespace rollscope::test {
namespace {

using Golden = nlohmann::ordered_json;

// A CSV file is too long to keep, so each column is kept as its name and a hash of its cells.
Golden digestOfCsv(std::string_view csv) {
  const auto rows = csvRows(csv);
  Golden digest = {{"lines", rows.size()}};
  for (std::size_t at = 0; at < rows[0].size(); ++at) {
    std::string cells;
    for (std::size_t row = 1; row < rows.size(); ++row) {
      cells += rows[row].at(at) + ',';
    }
    digest[fmt::format("{} {}", at, rows[0][at])] = fmt::format("{:08x}", XXH32(cells.data(), cells.size(), 0));
  }
  return digest;
}

Golden outputsFor(const std::filesystem::path& file) {
  const auto run = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"env", "-C", file.parent_path(), buildPath("bin/rollscope")});
    arguments.push_back(file.filename());
    return runCommand(arguments);
  };
  Golden outputs = {{"report", Golden::parse(run({"report", "--json"}).out, nullptr, false)}};
  if (outputs["report"].is_discarded()) {
    return {{"report", "refused"}};
  }
  // Rules may be added too, so they are kept by name.
  Golden rules;
  for (const Golden& rule : outputs["report"]["rules"]) {
    rules[rule["id"].get<std::string>()] = rule["checked"];
  }
  outputs["report"]["rules"] = rules;
  for (const char* table : {"events", "rolls", "waves"}) {
    const auto exported = run({"export", "--to", "csv", "--table", table, "-o", "-"});
    outputs[table] = exported.status == 0 ? digestOfCsv(exported.out) : Golden("refused");
  }
  return outputs;
}

// A line for each output of each file, so that a change is easy to read.
void expectGolden(const std::string& name, const std::vector<std::filesystem::path>& files) {
  Golden actual;
  std::string text;
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".json" && file.extension() != ".ctxroll") {
      const Golden outputs = outputsFor(file);
      for (const auto& [kind, output] : outputs.items()) {
        const std::string key =
            fmt::format("{}/{} {}", file.parent_path().filename().string(), file.filename().string(), kind);
        actual[key] = output;
        text += fmt::format("{}{}: {}", text.empty() ? "{\n" : ",\n", Golden(key).dump(), output.dump());
      }
    }
  }
  const std::filesystem::path golden = sourcePath("tests/fixtures/golden/" + name + ".json");
  if (std::getenv("ROLLSCOPE_UPDATE_GOLDEN") != nullptr) {
    writeFile(golden, text + "\n}\n");
  }
  const Golden expected = Golden::parse(readFile(golden));
  ASSERT_FALSE(expected.empty());
  for (const auto& change : nlohmann::json::diff(expected, actual)) {
    const Golden::json_pointer place(change["path"].get<std::string>());
    EXPECT_TRUE(change["op"] == "add" && !expected.at(place.parent_pointer()).is_array()) << change;
  }
}

std::vector<std::filesystem::path> capturesIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().parent_path().filename() != "big") {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

TEST(GoldenSamples, AreAsReleased) { expectGolden("samples", capturesIn(sourcePath("resources/samples"))); }

class GoldenCorpus : public testing::TestWithParam<const char*> {};

TEST_P(GoldenCorpus, Folder) {
  REQUIRE_CORPUS();
  expectGolden(GetParam(), capturesIn(corpusPath(GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Released, GoldenCorpus, testing::Values("pm4", "pm4-dumps", "sqtt", "rgp", "released"));

}  // namespace
}  // namespace rollscope::test
