#include "app/recorder/host/launcher/supervisor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstring>
#include <set>

namespace rollscope::recorder {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

// A program that is asked to end gets this long before each firmer request.
constexpr seconds kTimeToEnd(3);
// A launch script may leave the real program running, or only a daemon. This is how long what it
// left has to begin recording: long if nothing has been recorded yet.
constexpr seconds kWaitForFirstStream(30);
constexpr seconds kWaitForFurtherStreams(2);
constexpr int kLeftoverPollMs = 100;

class Supervisor {
 public:
  Supervisor(const RunRequest& request, int notices, pid_t program)
      : request_(request), notices_(notices), program_(program) {}

  Result<RunOutcome> run() {
    do {
      pollfd waiting[] = {{request_.signals, POLLIN}, {notices_, POLLIN}};
      poll(waiting, std::size(waiting), program_ > 0 && next_signal_ == 0 ? -1 : kLeftoverPollMs);
      readSignals();
      readNotices();
      reap();
      insist();
    } while (program_ > 0 || leftoversMatter());
    readNotices();
    if (!failure_.empty()) {
      return fail(failure_);
    }
    outcome_.status = outcome_.ending == Ending::kAfterLastFrame ? 0 : outcome_.status;
    return outcome_;
  }

 private:
  void readSignals() {
    for (signalfd_siginfo info{}; read(request_.signals, &info, sizeof info) > 0;) {
      if (info.ssi_signo != SIGCHLD) {
        // What comes from the terminal has reached the program as well.
        stop(Ending::kInterrupted, info.ssi_code == SI_KERNEL ? 0 : static_cast<int>(info.ssi_signo));
      }
    }
  }

  void readNotices() {
    char buffer[PIPE_BUF];
    for (ssize_t size = 0; (size = read(notices_, buffer, sizeof buffer)) > 0;) {
      unread_.append(buffer, size);
    }
    for (std::size_t end = 0; (end = unread_.find('\n')) != std::string::npos; unread_.erase(0, end + 1)) {
      if (end > 0) {
        handle(static_cast<Notice>(unread_[0]), unread_.substr(1, end - 1));
      }
    }
  }

  void handle(Notice kind, const std::string& text) {
    if (kind == Notice::kFramesDone) {
      stop(Ending::kAfterLastFrame, SIGTERM);
    } else if (kind == Notice::kFailure && failure_.empty()) {
      failure_ = text;
      stop(Ending::kInterrupted, SIGTERM);
    } else if (kind == Notice::kWarning && warnings_.insert(text).second) {
      tellUser("warning: " + text);
    }
  }

  void reap() {
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child == program_) {
        outcome_.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        program_ = -1;
        last_activity_ = Clock::now();
      }
    }
  }

  void stop(Ending ending, int signal) {
    if (next_signal_ == 0) {
      outcome_.ending = ending;
      signalAll(signal);
    }
  }

  void insist() {
    if (next_signal_ != 0 && Clock::now() >= next_signal_time_) {
      signalAll(next_signal_);
    }
  }

  void signalAll(int signal) {
    for (const pid_t process : findDescendants(request_.display_server)) {
      kill(process, signal);
    }
    next_signal_ = signal == SIGTERM || signal == SIGKILL ? SIGKILL : SIGTERM;
    next_signal_time_ = Clock::now() + kTimeToEnd;
  }

  bool leftoversMatter() {
    const std::vector<pid_t> alive = findDescendants(request_.display_server);
    bool any_stream = false;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(request_.stream_folder, ignored)) {
      if (const auto name = parseStreamName(entry.path().filename().string())) {
        any_stream = true;
        if (std::count(alive.begin(), alive.end(), static_cast<pid_t>(name->process_id)) != 0) {
          last_activity_ = Clock::now();
        }
      }
    }
    const seconds patience = next_signal_ != 0 ? 3 * kTimeToEnd
                             : any_stream      ? kWaitForFurtherStreams
                                               : kWaitForFirstStream;
    return !alive.empty() && Clock::now() - last_activity_ < patience;
  }

  const RunRequest& request_;
  int notices_;
  pid_t program_;  // -1 once it has ended
  RunOutcome outcome_;
  std::string unread_;
  std::string failure_;
  std::set<std::string> warnings_;
  int next_signal_ = 0;  // not zero once the program has been asked to end
  Clock::time_point next_signal_time_;
  Clock::time_point last_activity_;
};

}  // namespace

Descriptor interceptSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) {
    sigaddset(&signals, signal);
  }
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, the program's status would be lost
  Descriptor descriptor(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  // These two become errors from write().
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return descriptor;
}

Result<RunOutcome> runRecorded(RunRequest request) {
  const std::filesystem::path pipe = request.stream_folder / kNoticePipeName;
  const bool made = mkdir(request.stream_folder.c_str(), 0700) == 0 && mkfifo(pipe.c_str(), 0600) == 0;
  const Descriptor notices(made ? open(pipe.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1);
  if (notices.get() < 0) {
    return fail(fmt::format("cannot create {}: {}; set TMPDIR to another folder", pipe.string(), std::strerror(errno)));
  }
  request.environment.set(kStreamFolderVariable, request.stream_folder.string());
  // Processes that a launch script leaves behind become the launcher's children.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const auto program = startProgram(request.command, request.environment);
  if (!program) {
    return fail(fmt::format("cannot start {}: {}; give a program that is on PATH, or the path of an executable file",
                            request.command[0], program.error().message));
  }
  return Supervisor(request, notices.get(), *program).run();
}

void tellUser(std::string_view sentence) { std::fputs(fmt::format("rollscope: {}\n", sentence).c_str(), stderr); }

}  // namespace rollscope::recorder
