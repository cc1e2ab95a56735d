#include "core/output/export_formats.h"

#include <fmt/format.h>

#include "core/output/export.h"

namespace rollscope {
namespace {

constexpr ExportFormat kExportFormats[] = {
    {"html", "Web page", "html", true},      {"csv", "CSV", "csv", true},
    {"jsonl", "JSON lines", "jsonl", true},  {"perfetto", "Perfetto trace", "pftrace"},
    {"rscap", "Rollscope capture", "rscap"},
};

}  // namespace

std::span<const ExportFormat> exportFormats() { return kExportFormats; }

std::vector<TableType> filledTableTypes(const TableSource& source) {
  std::vector<TableType> types(tableTypes().begin(), tableTypes().end());
  std::erase_if(types, [&](const TableType& type) { return makeTable(type.id, source).value_or(Table{}).rows == 0; });
  return types;
}

Status writeExport(std::string_view format, std::string_view table, const TableSource& source, const WriteOut& write) {
  if (format == "perfetto" || (format == "html" && table.empty())) {
    (format == "html" ? writeHtml : writePerfetto)(*source.capture, {source.settings, source.run, source.scope}, write);
    return {};
  }
  const auto rows = makeTable(table.empty() ? "events" : table, source);
  if (!rows) {
    return fail(fmt::format("{}: {}", source.capture->file, rows.error().message));
  }
  if (format == "html") {
    writeTableHtml(*source.capture, *rows, write);
  } else {
    (format == "csv" ? writeCsv : writeJsonLines)(*rows, write);
  }
  return {};
}

}  // namespace rollscope
