// The formats that a capture is exported in, for the command line and the window alike.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/analysis/tables.h"
#include "core/output/table_writers.h"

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

// Any format but "rscap", which copyCapture() writes. With no table, "html" is the report, and the others the events.
Status writeExport(std::string_view format, std::string_view table, const TableSource& source, const WriteOut& write);

}  // namespace rollscope
