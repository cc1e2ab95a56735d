// Starts programs and finds their descendants.
#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include "app/recorder/host/launcher/environment.h"
#include "capture_format/support/result.h"

namespace rollscope::recorder {

// Closes a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// Starts a program, found on PATH, that shares the launcher's terminal and is asked to end if the launcher is killed.
// The error is the system's cause alone.
Result<pid_t> startProgram(const std::vector<std::string>& command, const Environment& environment, bool gets_input);

// A program of the launcher's own: it is silent, deaf to the terminal, and ends with this object.
class Helper {
 public:
  static Result<Helper> start(const std::vector<std::string>& command, const Environment& environment);
  Helper(Helper&& other) noexcept : id_(std::exchange(other.id_, -1)), output_(std::move(other.output_)) {}
  Helper& operator=(Helper&&) = delete;
  ~Helper();

  pid_t id() const { return id_; }
  // A line of its standard output. Empty if it ends or stays silent for a minute.
  std::string readLine() const;

 private:
  Helper(pid_t id, Descriptor output) : id_(id), output_(std::move(output)) {}

  pid_t id_;
  Descriptor output_;
};

bool isAlive(pid_t process);
// The launcher's living children, theirs and so on, less the branch that starts at `except`.
std::vector<pid_t> findDescendants(pid_t except);

}  // namespace rollscope::recorder
