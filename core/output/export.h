#pragma once

#include <functional>
#include <string_view>

#include "core/analysis/rolls/stall_model.h"

// Each exporter takes a capture that has kept its blocks, and gives its output in pieces.
namespace rollscope {

using WriteOut = std::function<void(std::string_view)>;

struct ExportOptions {
  ModelSettings settings;
  Run run = Run::kLight;
};

// A row per event. An empty cell is unknown.
void writeEventsCsv(const Capture& capture, const ExportOptions& options, const WriteOut& write);

// A row per register written in a roll, or one without a register for a roll that names none.
void writeRollsCsv(const Capture& capture, const WriteOut& write);

// Perfetto's protobuf trace format.
void writePerfetto(const Capture& capture, const ExportOptions& options, const WriteOut& write);

// One file with no scripts and no links: the report, and a picture of the worst frame.
void writeHtml(const Capture& capture, const ExportOptions& options, const WriteOut& write);

}  // namespace rollscope
