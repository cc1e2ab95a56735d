// What a report says of a thread trace as a whole.
#pragma once

#include <string>

#include "core/model/thread_trace.h"

namespace rollscope::trace {

// What a trace says of itself and its system, as groups for the report and the window.
Fact::Group traceSections(const ThreadTrace& trace);

// Why a trace with draws gets no verdict on starvation, in sentences; empty if it may have one.
std::string verdictObstacle(const ThreadTrace& trace);

// A class of instructions, for people: "Vector ALU".
const char* categoryWords(std::size_t category);

// "Graphics pipe" or "Compute pipe 2".
std::string queueName(std::uint8_t queue);

}  // namespace rollscope::trace
