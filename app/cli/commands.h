// What each command does, once its arguments are parsed. Each returns the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/compare/budget.h"
#include "core/analysis/compare/diff.h"
#include "core/analysis/compare/suppressions.h"
#include "core/output/export.h"

namespace rollscope::cli {

// What every command that reads a capture takes.
struct Reading {
  std::string gpu;
  std::optional<std::uint32_t> frame;
  ModelSettings settings;
  Scope scope;
  std::vector<std::string> code_objects;
  std::vector<Suppression> suppressions;
};

struct ReportCommand {
  std::vector<std::string> files;
  Reading reading;
  Budget budget;
  bool json = false;
};
int run(const ReportCommand& command);

struct DiffCommand {
  struct Side {
    std::string file;
    std::string gpu;
    std::optional<std::uint32_t> frame;
  };
  Side before;
  Side after;
  Reading reading;  // for what a side leaves unsaid
  bool json = false;
  bool fail_on_regression = false;
  bool allow_unchecked = false;
  double threshold_percent = 100 * kDiffThreshold;
};
int run(const DiffCommand& command);

struct ExportCommand {
  std::string file;
  Reading reading;
  std::string format;
  std::string table;
  std::string run = "light";
  std::string output;
};
int run(const ExportCommand& command);

// Opens the window, or with `picture` draws it to that file.
struct WindowCommand {
  std::vector<std::string> files;
  Reading reading;
  std::string picture;
  std::string view = "overview";
  std::optional<std::uint64_t> event;
  std::string size;
  std::string theme;
};
int run(const WindowCommand& command);

int calibrate(const std::string& output);
int listGpus();
int listRules(bool json);

}  // namespace rollscope::cli
