// Writes a capture as HTML or as a Perfetto trace.
#pragma once

#include <functional>
#include <string_view>

#include "core/analysis/rolls/stall_model.h"
#include "core/analysis/scope.h"
#include "core/output/table_writers.h"

// Each exporter takes a capture that has kept its blocks.
namespace rollscope {

struct ExportOptions {
  ModelSettings settings;
  Run run = Run::kLight;
  Scope scope;
};

// Takes each part of a capture in turn.
using WritePart = std::function<void(const Capture& part, bool is_last)>;

// Perfetto's protobuf trace format.
WritePart perfettoWriter(const ExportOptions& options, const WriteOut& write);
inline void writePerfetto(const Capture& capture, const ExportOptions& options, const WriteOut& write) {
  perfettoWriter(options, write)(capture, true);
}

// One file with no scripts and no links: the report, and a picture of the worst frame.
void writeHtml(const Capture& capture, const ExportOptions& options, const WriteOut& write);
// The same kind of file, for one table.
void writeTableHtml(const Capture& capture, const Table& table, const WriteOut& write);

}  // namespace rollscope
