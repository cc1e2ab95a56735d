// What recording a Windows program through Wine needs.
#pragma once

#include <sys/types.h>

#include <string>

#include "app/recorder/host/launcher/environment.h"
#include "app/recorder/host/launcher/plan.h"

namespace rollscope::recorder {

// Puts Wine before a command that starts with a Windows program.
void startThroughWine(RecordPlan& plan);
// Whether the command, or a script that it names, speaks of Wine, Proton or an .exe.
bool usesWine(const RecordPlan& plan);

// Asks DXVK for the program's markers, and keeps Wine's debugger from waiting for a click after a crash. Any launch
// script may start Wine, and other programs ignore these variables. The user's own values stand.
void prepareForWine(Environment& environment);
// What of that a program under `translator` can notice, as a note; empty if nothing.
std::string describeWineChanges(const Environment& original, const std::string& translator);

// Wine's server and its services end by themselves after the last program, and another program may have joined them.
bool isWineService(pid_t process);

// Why a Windows program may have drawn nothing; empty for any other.
std::string adviseOnWine(const RecordPlan& plan);

}  // namespace rollscope::recorder
