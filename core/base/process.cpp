#include "core/base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace rollscope::platform {

std::filesystem::path programFolder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::filesystem::path libraryFolder() { return programFolder().parent_path() / "lib/rollscope"; }
std::filesystem::path dataFolder() { return programFolder().parent_path() / "share/rollscope"; }
std::filesystem::path manualFolder() { return programFolder().parent_path() / "share/doc/rollscope/docs"; }

void reserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
    }
  }
}

bool hasDisplay() {
  const auto is_set = [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

Result<std::string> runFilter(const std::filesystem::path& program, std::string_view input) {
  // With files in memory in place of pipes, neither side can block the other.
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File in(fdopen(memfd_create("input", MFD_CLOEXEC), "w+"), std::fclose);
  const File out(fdopen(memfd_create("output", MFD_CLOEXEC), "w+"), std::fclose);
  const auto failure = [&](int error) {
    return fail(fmt::format("cannot start {}: {}", program.string(), std::strerror(error)));
  };
  if (!in || !out || std::fwrite(input.data(), 1, input.size(), in.get()) != input.size() ||
      std::fseek(in.get(), 0, SEEK_SET) != 0) {
    return failure(errno);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string name = program.string();
  char* const argv[] = {name.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, name.c_str(), &actions, nullptr, argv, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    return failure(error);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::string printed(std::max<off_t>(lseek(fileno(out.get()), 0, SEEK_END), 0), '\0');
  printed.resize(std::max<ssize_t>(pread(fileno(out.get()), printed.data(), printed.size(), 0), 0));
  return printed;
}

void sendSignal(std::int64_t process, int signal) {
  // Other numbers stand for groups of processes.
  if (process > 0) {
    kill(static_cast<pid_t>(process), signal);
  }
}

Error replaceProcess(const std::filesystem::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) {
    argv.push_back(argument.data());
  }
  argv.push_back(nullptr);
  std::fflush(nullptr);
  execv(program.c_str(), argv.data());
  return {fmt::format("cannot start {}: {}", program.string(), std::strerror(errno))};
}

}  // namespace rollscope::platform
