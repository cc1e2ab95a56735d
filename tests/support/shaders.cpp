#include "tests/support/shaders.h"

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace rollscope::test {

std::vector<std::uint32_t> compileGlsl(const std::string& source, const std::string& environment,
                                       const std::vector<std::string>& options) {
  const TempFolder folder;
  std::vector<std::string> command{"glslangValidator",
                                   "-V",
                                   "--target-env",
                                   environment,
                                   "-o",
                                   folder / "shader.spv",
                                   folder.write("shader.comp", source)};
  command.insert(command.end(), options.begin(), options.end());
  if (const CommandResult result = runCommand(command); result.status != 0) {
    ADD_FAILURE() << result.out << result.err;
    return {};
  }
  const std::string bytes = readFile(folder / "shader.spv");
  std::vector<std::uint32_t> words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * 4);
  return words;
}

}  // namespace rollscope::test
