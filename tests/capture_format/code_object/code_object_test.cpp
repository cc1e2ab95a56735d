#include "capture_format/code_object/code_object.h"

#include <gmock/gmock.h>

#include <string>
#include <tuple>

#include "capture_format/code_object/metadata.h"
#include "capture_format/code_object/source_lines.h"
#include "tests/support/files.h"

namespace rollscope::code {
namespace {

std::string fixtureCode(const std::string& name) {
  return test::readFile(test::sourcePath("tests/fixtures/code/" + name));
}

TEST(CodeObject, GivesResourcesAndSourceLinesLinkedOrNot) {
  for (const auto& [name, entry] : {std::pair("sum.co", 0x1600U), std::pair("sum-unlinked.co", 0U)}) {
    SCOPED_TRACE(name);
    const CodeObject object = readCodeObject(asBytes(fixtureCode(name))).value();
    EXPECT_EQ(object.processor, "gfx1030");
    ASSERT_EQ(object.functions.size(), 1);
    const Function& sum = object.functions[0];
    EXPECT_EQ(std::tuple(sum.name, sum.address, sum.code.size()), std::tuple("sum", entry, 0x9C));
    const Resources& has = sum.resources;
    EXPECT_EQ(std::tuple(has.vgprs, has.sgprs, has.lds_bytes, has.scratch_bytes, has.wave_size, has.threads),
              std::tuple(5U, 9U, 256U, 0U, 32U, 64U));
    const SourceLines lines = readSourceLines(object);
    ASSERT_NE(lines.at(entry + 0x58), nullptr);
    EXPECT_EQ(lines.at(entry + 0x58)->line, 9);
    EXPECT_THAT(lines.files.at(lines.at(entry + 0x58)->file), testing::EndsWith("sum.cl"));
    EXPECT_EQ(lines.at(entry + 0x9C), nullptr);
  }
}

TEST(CodeObject, OtherFilesAndCutOnesAreRefused) {
  EXPECT_FALSE(looksLikeCodeObject(asBytes(test::readFile("/bin/sh"))));
  EXPECT_FALSE(looksLikeCodeObject(asBytes(std::string(4096, '\0'))));
  const std::string whole = fixtureCode("sum.co");
  for (std::size_t size = 0; size < whole.size(); size += 37) {
    EXPECT_FALSE(readCodeObject(asBytes(whole.substr(0, size)))) << size;
  }
}

TEST(CodeObject, ANoteIsReadPastNumberedKeysAndEndlessNesting) {
  using namespace std::string_literals;
  CodeObject object{.functions = {{.name = "k"}}};
  const std::string kernels =
      "\xAE"
      "amdhsa.kernels"
      "\x91\x82\xA5.name\xA1k\xAB.vgpr_count\xCD\x01\x00"s;
  readMetadata(asBytes("\x83\xCD\x2C\x0A\xCE\x01\x02\x03\x04" + kernels + "\xA1z" + std::string(1 << 20, '\x91')),
               object);
  EXPECT_EQ(object.functions[0].resources.vgprs, 256U);
  EXPECT_EQ(object.functions[0].resources.sgprs, std::nullopt);
}

}  // namespace
}  // namespace rollscope::code
