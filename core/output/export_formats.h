// The formats that a capture is exported in, for the command line and the window alike.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/analysis/tables.h"
#include "core/output/export.h"

namespace rollscope {

struct ExportFormat {
  std::string_view id;
  std::string_view title;
  std::string_view ending;
  bool takes_table = false;
};

std::span<const ExportFormat> exportFormats();

// The tables that have rows.
std::vector<TableType> filledTableTypes(const TableSource& source);

struct ExportRequest {
  std::string_view format;  // any but "rscap", which copyCapture() writes
  std::string_view table;   // with none, "html" and "sarif" are the report, and the others the events
  ExportOptions options;
  std::string_view version;                                            // Rollscope's, which "sarif" states
  std::function<void(Report&)> on_report = [](Report& /*report*/) {};  // may change it, if the export needs one
};

// It keeps only what its format and table need of the capture, which it may read twice.
Status writeExport(const ExportRequest& request, const ReadParts& read, const WriteOut& write);

}  // namespace rollscope
