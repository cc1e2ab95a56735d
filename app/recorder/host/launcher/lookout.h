// Watches the program's processes for any that draw where the recorder cannot see them.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <string>

namespace rollscope::recorder {

class Lookout {
 public:
  // Looks at the launcher's descendants but `except`, more and more seldom.
  void look(pid_t except);

  // Each is a sentence once such a process has been seen, and else empty.
  const std::string& on32Bit() const { return on_32_bit_; }
  const std::string& onSwiftShader() const { return on_swiftshader_; }

 private:
  std::chrono::milliseconds period_{50};
  std::chrono::steady_clock::time_point next_look_;
  std::string on_32_bit_;
  std::string on_swiftshader_;
};

// A sentence, if this is a 32-bit program and this installation has no libraries for one.
std::string explainIf32Bit(const std::filesystem::path& program);

}  // namespace rollscope::recorder
