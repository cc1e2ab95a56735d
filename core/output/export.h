// Writes a capture as HTML or as a Perfetto trace.
#pragma once

#include <functional>

#include "core/analysis/rolls/stall_model.h"
#include "core/analysis/scope.h"
#include "core/model/parts.h"
#include "core/output/table_writers.h"

namespace rollscope {

struct ExportOptions {
  ModelSettings settings;
  Run run = Run::kLight;
  Scope scope;
};

// Perfetto's protobuf trace format.
Status writePerfetto(const ReadParts& read, const ExportOptions& options, const WriteOut& write);

// One file with no scripts and no links: the report, and a picture of the worst frame.
Status writeHtml(const ReadParts& read, const ExportOptions& options, const WriteOut& write);

// Goes through a table's rows from their start, in pieces with the same keys. The last piece may have no columns.
using TakeRows = std::function<void(const Capture& part, const Table& rows, bool is_last)>;
using ReadRows = std::function<Status(const TakeRows& take)>;

// The same kind of file, for one table.
Status writeTableHtml(const ReadRows& read, const WriteOut& write);

}  // namespace rollscope
