// What the command line prints, and where.
#pragma once

#include <string_view>

#include "capture_format/support/result.h"
#include "core/model/capture.h"

// Results go to standard output; everything else goes to standard error.
namespace rollscope::cli {

enum ExitStatus : int { kDone = 0, kCheckFailed = 1, kUnusable = 2 };

// Returns kUnusable.
int printError(const Error& error);

void printMessage(std::string_view kind, std::string_view text);
void printNotes(const Capture& capture);

// Returns kUnusable, with a message, if the text could not be written.
int printResult(std::string_view text);

bool wantsColour();

}  // namespace rollscope::cli
