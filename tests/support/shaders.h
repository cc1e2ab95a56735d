// Compiles GLSL while a test runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rollscope::test {

// Compiles a compute shader with glslang. A mistake in it fails the test.
std::vector<std::uint32_t> compileGlsl(const std::string& source, const std::string& environment = "vulkan1.1",
                                       const std::vector<std::string>& options = {});

}  // namespace rollscope::test
