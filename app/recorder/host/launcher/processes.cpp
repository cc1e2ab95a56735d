#include "app/recorder/host/launcher/processes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>

#include "core/base/files.h"

namespace rollscope::recorder {
namespace {

constexpr int kHelperPatienceMs = 60'000;

struct Pipe {
  Descriptor reading;
  Descriptor writing;
};

Result<Pipe> makePipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    return fail(std::strerror(errno));
  }
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> pointersTo(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

Result<pid_t> spawn(const std::vector<std::string>& command, const Environment& environment,
                    const std::function<void()>& prepare_child) {
  const std::vector<std::string> assignments = environment.assignments();
  const std::vector<char*> arguments = pointersTo(command);
  const std::vector<char*> variables = pointersTo(assignments);
  // A successful exec closes this pipe; a failed one sends its errno.
  auto failure = makePipe();
  if (!failure) {
    return fail(failure.error());
  }
  const pid_t child = fork();
  if (child == 0) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    prepare_child();
    execvpe(arguments[0], arguments.data(), variables.data());
    [[maybe_unused]] const ssize_t written = write(failure->writing.get(), &errno, sizeof errno);
    _exit(127);
  }
  int error = errno;
  failure->writing = Descriptor();
  if (child > 0 && read(failure->reading.get(), &error, sizeof error) <= 0) {
    return child;
  }
  if (child > 0) {
    waitpid(child, nullptr, 0);
  }
  return fail(std::strerror(error));
}

// Zero for a process that has ended.
pid_t parentOf(const std::filesystem::path& process_folder) {
  const auto status = platform::readFile(process_folder / "stat");
  const std::string text(status ? asText(*status) : "");
  // The name, which comes first and in brackets, may hold anything.
  const std::size_t name_end = text.rfind(')');
  char state = 'Z';
  pid_t parent = 0;
  const bool parsed = name_end != std::string::npos && std::sscanf(&text[name_end], ") %c %d", &state, &parent) == 2;
  return parsed && state != 'Z' ? parent : 0;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

Result<pid_t> startProgram(const std::vector<std::string>& command, const Environment& environment, bool gets_input) {
  return spawn(command, environment, [gets_input] {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!gets_input) {
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
  });
}

Result<Helper> Helper::start(const std::vector<std::string>& command, const Environment& environment) {
  return makePipe().and_then([&](Pipe&& output) {
    const auto detach = [&] {
      setsid();
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
      dup2(nothing, STDIN_FILENO);
      dup2(output.writing.get(), STDOUT_FILENO);
      dup2(nothing, STDERR_FILENO);
    };
    return spawn(command, environment, detach).map([&](pid_t id) { return Helper(id, std::move(output.reading)); });
  });
}

Helper::~Helper() {
  // If it has been reaped already, its id may be another process's by now.
  if (id_ > 0 && waitpid(id_, nullptr, WNOHANG) == 0) {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }
}

std::string Helper::readLine() const {
  std::string line;
  pollfd waiting{output_.get(), POLLIN};
  for (char next = 0; poll(&waiting, 1, kHelperPatienceMs) > 0 && read(output_.get(), &next, 1) == 1 && next != '\n';) {
    line += next;
  }
  return line;
}

bool isAlive(pid_t process) { return parentOf("/proc/" + std::to_string(process)) != 0; }

std::vector<pid_t> findDescendants(pid_t except) {
  std::multimap<pid_t, pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    if (const pid_t id = std::atoi(entry.path().filename().c_str()); id > 0 && id != except) {
      children.emplace(parentOf(entry.path()), id);
    }
  }
  std::vector<pid_t> found{getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (auto child = children.extract(found[i]); child; child = children.extract(found[i])) {
      found.push_back(child.mapped());
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace rollscope::recorder
