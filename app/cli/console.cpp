#include "app/cli/console.h"

#include <fmt/format.h>

#include <cstdlib>

#include "core/base/files.h"
#include "core/base/process.h"
#include "core/base/safe_text.h"

namespace rollscope::cli {

int printError(const Error& error) {
  printMessage("error", error.message);
  return kUnusable;
}

void printMessage(std::string_view kind, std::string_view text) {
  std::fputs(fmt::format("rollscope: {}: {}\n", kind, oneLine(text)).c_str(), stderr);
}

void printNotes(const Capture& capture) {
  for (const rscap::Note& note : capture.notes) {
    printMessage(note.damage ? "warning" : "note",
                 fmt::format("{}: {}{}", capture.file, note.text, note.damage ? "; the capture is incomplete" : ""));
  }
}

int printResult(std::string_view text) {
  const Status status = platform::OutputFile::create("-").and_then(
      [&](platform::OutputFile&& out) { return out.write(text).and_then([&] { return out.commit(); }); });
  return status ? kDone : printError(status.error());
}

bool wantsColour() {
  const char* const no_colour = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  return platform::isTerminal(stdout) && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace rollscope::cli
