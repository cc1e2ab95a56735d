#include "app/recorder/host/launcher/supervisor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "app/recorder/host/launcher/lookout.h"
#include "app/recorder/host/launcher/trigger.h"
#include "app/recorder/host/launcher/wine.h"
#include "core/base/process.h"
#include "core/base/safe_text.h"

namespace rollscope::recorder {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

// After the last requested frame, a program that is about to end by itself gets to give its own status.
constexpr seconds kWaitForOwnEnd(1);
// A script or a launcher may leave the real program running, or only a daemon. This is how long what it left has to
// begin recording.
constexpr seconds kWaitForLeftovers(30);
constexpr seconds kWaitSilently(2);
constexpr int kPollMs = 50;
constexpr std::chrono::milliseconds kProgressPeriod(500);

bool listensForEnter(const RunRequest& request) { return request.trigger != nullptr && platform::isTerminal(stdin); }

class Supervisor {
 public:
  Supervisor(const RunRequest& request, int notices, pid_t program)
      : request_(request), notices_(notices), program_(program) {}

  RunOutcome run() {
    const auto program = static_cast<std::uint32_t>(program_);
    do {
      pollfd waiting[] = {{request_.signals, POLLIN}, {notices_, POLLIN}, {keyboard(), POLLIN}};
      poll(waiting, std::size(waiting), kPollMs);
      follow(&Trigger::readOn);
      readKeyboard(waiting[2].revents);
      reap();
      // An interrupt can reach the program too, so an end counts as earlier only if none has come after it was seen.
      const std::vector<std::uint32_t> ended = watchRecordedProcesses();
      readSignals();
      if (!outcome_.ending.stopped_ns) {
        outcome_.ending.ended_earlier.insert(ended.begin(), ended.end());
      }
      readNotices();
      follow(&Trigger::passOn);
      insist();
      tellProgress();
      lookout_.look(request_.display_server);
    } while (program_ > 0 || leftoversMatter());
    refuseNewStreams(request_.stream_folder);
    readNotices();
    follow(&Trigger::finish);
    // Wine kills a program whose exit handlers take about a second, as the recorder's can on a busy machine.
    if (const auto own = outcome_.ending.exit_statuses.find(program);
        own != outcome_.ending.exit_statuses.end() && outcome_.status == 128 + SIGKILL) {
      outcome_.status = own->second;
      outcome_.ending.crashed = false;
    }
    outcome_.on_32_bit = lookout_.on32Bit();
    outcome_.ending.on_swiftshader = lookout_.onSwiftShader();
    outcome_.duration = Clock::now() - start_;
    return outcome_;
  }

 private:
  void follow(Status (Trigger::*step)()) {
    if (const Status status = request_.trigger != nullptr ? (request_.trigger->*step)() : Status(); !status) {
      handle(Notice::kFailure, status.error().message);
    }
  }

  // Reading a terminal from the background would stop the launcher.
  int keyboard() const {
    const pid_t foreground = listens_ ? tcgetpgrp(STDIN_FILENO) : 0;
    return foreground == -1 || foreground == getpgrp() ? STDIN_FILENO : -1;
  }

  void readKeyboard(short events) {
    char line[256];
    const ssize_t size = (events & POLLIN) != 0 ? read(STDIN_FILENO, line, sizeof line) : 0;
    if (size > 0 && line[size - 1] == '\n') {
      request_.trigger->fire();
    }
    listens_ &= (events & (POLLHUP | POLLERR | POLLNVAL)) == 0;
  }

  // Gives those that have newly ended.
  std::vector<std::uint32_t> watchRecordedProcesses() {
    std::vector<std::uint32_t> ended;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(request_.stream_folder, ignored)) {
      const auto name = parseStreamName(entry.path().filename().string());
      if (!name || outcome_.ending.ended_earlier.contains(name->process_id)) {
        continue;
      }
      if (!isAlive(static_cast<pid_t>(name->process_id))) {
        ended.push_back(name->process_id);
      } else if (!outcome_.ending.stopped_ns) {
        last_activity_ = Clock::now();
      }
    }
    return ended;
  }

  void readSignals() {
    for (signalfd_siginfo info{}; read(request_.signals, &info, sizeof info) > 0;) {
      if (static_cast<int>(info.ssi_signo) == platform::kDiscardSignal) {
        outcome_.discarded = true;
        outcome_.interrupt = SIGTERM;
        stop(SIGTERM);
      } else if (static_cast<int>(info.ssi_signo) == platform::kTriggerSignal) {
        request_.trigger != nullptr ? request_.trigger->fire() : tellUser("SIGUSR1 saves frames only with --trigger");
      } else if (info.ssi_signo != SIGCHLD) {
        outcome_.interrupt = static_cast<int>(info.ssi_signo);
        // What comes from the terminal has reached the program as well.
        stop(info.ssi_code == SI_KERNEL ? 0 : outcome_.interrupt);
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
    Ending& ending = outcome_.ending;
    if (kind == Notice::kFramesDone && !std::exchange(ending.frames_done, true) && !ending.stopped_ns) {
      scheduleSignal(SIGTERM, kWaitForOwnEnd);
    } else if (kind == Notice::kCheckFailed) {
      std::uint32_t process = 0;
      std::uint32_t frame = 0;
      std::istringstream(text) >> process >> frame;
      ending.failed_checks[process] = frame;
    } else if (kind == Notice::kTrigger && request_.trigger != nullptr) {
      std::uint32_t process = 0;
      std::uint32_t frame = 0;
      std::istringstream(text) >> process >> frame;
      request_.trigger->fire(process, frame);
    } else if (kind == Notice::kExiting) {
      std::uint32_t process = 0;
      int status = 0;
      std::istringstream(text) >> process >> status;
      ending.exit_statuses[process] = status;
    } else if (kind == Notice::kProgress) {
      // Both of a process's streams tell of the same frames.
      std::uint32_t process = 0;
      std::uint64_t frames = 0;
      std::istringstream(text) >> process >> frames;
      frames_of_process_[process] = std::max(frames_of_process_[process], frames);
    } else if (kind == Notice::kFailure && ending.failure.empty()) {
      ending.failure = text;
      stop(SIGTERM);
    } else if (kind == Notice::kWarning && warnings_.insert(text).second) {
      tellUser("warning: " + text);
    }
  }

  void tellProgress() {
    if (!request_.tells_progress || Clock::now() < next_progress_) {
      return;
    }
    next_progress_ = Clock::now() + kProgressPeriod;
    std::uint64_t frames = 0;
    for (const auto& entry : frames_of_process_) {
      frames += entry.second;
    }
    const std::string line =
        fmt::format("progress: frames {}, bytes {}", frames,
                    request_.trigger != nullptr ? request_.trigger->bytes() : folderBytes(request_.stream_folder));
    if (std::exchange(told_progress_, line) != line) {
      tellUser(line);
    }
  }

  void reap() {
    int status = 0;
    rusage usage{};
    for (pid_t child = 0; (child = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
      for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
        outcome_.processor_time += seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
      }
      if (child == program_) {
        if (!ended_by_choice_) {
          outcome_.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        }
        // A script reports its program's signal as a status.
        outcome_.ending.crashed = outcome_.status > 128 && !outcome_.ending.stopped_ns;
        program_ = -1;
        last_activity_ = Clock::now();
      }
    }
  }

  void stop(int signal) {
    if (!outcome_.ending.stopped_ns) {
      if (request_.trigger != nullptr && !outcome_.discarded) {
        request_.trigger->settle();
      }
      last_activity_ = Clock::now();
      outcome_.ending.stopped_ns = std::chrono::nanoseconds(last_activity_.time_since_epoch()).count();
      ended_by_choice_ = outcome_.interrupt == 0;
      signalAll(signal);
    }
  }

  void scheduleSignal(int signal, seconds delay) {
    next_signal_ = signal;
    next_signal_time_ = Clock::now() + delay;
  }

  void insist() {
    if (next_signal_ == 0 || Clock::now() < next_signal_time_) {
      return;
    }
    if (outcome_.ending.stopped_ns) {
      signalAll(next_signal_);
    } else {
      stop(next_signal_);
    }
  }

  void signalAll(int signal) {
    for (const pid_t process : findDescendants(request_.display_server)) {
      if (!isWineService(process)) {
        kill(process, signal);
      }
    }
    scheduleSignal(signal == SIGTERM || signal == SIGKILL ? SIGKILL : SIGTERM, kTimeToEnd);
  }

  bool leftoversMatter() {
    const std::vector<pid_t> left = findDescendants(request_.display_server);
    outcome_.left_running = left.size() - std::count_if(left.begin(), left.end(), isWineService);
    const auto waited = Clock::now() - last_activity_;
    if (outcome_.left_running > 0 && next_signal_ == 0 && waited > kWaitSilently &&
        !std::exchange(told_of_wait_, true)) {
      tellUser(
          fmt::format("the program has ended; what it left running has {} seconds to start drawing (Ctrl+C ends it)",
                      kWaitForLeftovers.count()));
    }
    // Wine's services are waited for, so that the next program of their prefix does not find them without a display.
    const bool may_draw = outcome_.left_running > 0 && !outcome_.ending.stopped_ns;
    return !left.empty() && waited < (may_draw ? kWaitForLeftovers : 3 * kTimeToEnd);
  }

  const RunRequest& request_;
  int notices_;
  pid_t program_;  // -1 once it has ended
  bool listens_ = listensForEnter(request_);
  RunOutcome outcome_;
  Lookout lookout_;
  std::string unread_;
  std::set<std::string> warnings_;
  bool ended_by_choice_ = false;
  bool told_of_wait_ = false;
  int next_signal_ = 0;  // not zero once the program is to be ended
  Clock::time_point next_signal_time_;
  Clock::time_point last_activity_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_progress_;
  std::map<std::uint32_t, std::uint64_t> frames_of_process_;
  std::string told_progress_;
};

}  // namespace

Descriptor interceptSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD, platform::kDiscardSignal, platform::kTriggerSignal}) {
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
  if (listensForEnter(request)) {
    tellUser("press Enter to save the last frames");
  }
  const auto program = startProgram(request.command, request.environment, !listensForEnter(request));
  if (!program) {
    return fail(fmt::format("cannot start {}: {}; give a program that is on PATH, or the path of an executable file",
                            request.command[0], program.error().message));
  }
  return Supervisor(request, notices.get(), *program).run();
}

std::uintmax_t folderBytes(const std::filesystem::path& folder) {
  std::uintmax_t bytes = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    bytes += entry.is_regular_file(ignored) ? entry.file_size(ignored) : 0;
  }
  return bytes;
}

void tellUser(std::string_view sentence) {
  std::fputs(fmt::format("rollscope: {}\n", oneLine(sentence)).c_str(), stderr);
}

}  // namespace rollscope::recorder
