#include "core/output/export_formats.h"

#include <fmt/format.h>

#include <memory>
#include <set>
#include <utility>

#include "core/analysis/analyzer.h"
#include "core/output/sarif.h"

namespace rollscope {
namespace {

constexpr ExportFormat kExportFormats[] = {
    {"html", "Web page", "html", true},      {"csv", "CSV", "csv", true},
    {"jsonl", "JSON lines", "jsonl", true},  {"perfetto", "Perfetto trace", "pftrace"},
    {"rscap", "Rollscope capture", "rscap"}, {"sarif", "Findings for a pull request", "sarif"},
};

TableSource sourceFor(const ExportOptions& options, const Capture& capture) {
  return {.capture = {std::shared_ptr<void>(), &capture},
          .settings = options.settings,
          .run = options.run,
          .scope = options.scope};
}

Result<Analysed> analyse(const ExportRequest& request, const ReadParts& read) {
  const ExportOptions& options = request.options;
  return analyzeParts(read, options.settings, options.scope, options.run).map([&](Analysed&& analysed) {
    request.on_report(analysed.report);
    return std::move(analysed);
  });
}

Status readEachPart(const TableType& type, const ExportOptions& options, const ReadParts& read, const TakeRows& take) {
  const auto carried = std::make_shared<decltype(TableSource::carried)::element_type>();
  bool any = false;
  Status made;
  const auto add = [&](const Capture& part, bool is_last) {
    TableSource source = sourceFor(options, part);
    source.carried = carried;
    source.is_last = is_last;
    if (const Result<Table> rows = makeTable(type.id, source)) {
      any = true;
      take(part, *rows, is_last);
    } else if (is_last && any) {
      take(part, {}, true);
    } else if (is_last) {
      made = fail(fmt::format("{}: {}", part.file, rows.error().message));
    }
    return true;
  };
  return read(add).and_then([&] { return made; });
}

Status keepAllBlocks(const ReadParts& read, Capture& capture) {
  if (capture.firstEvent() == 0) {
    return {};
  }
  capture.blocks.clear();
  return read([&](const Capture& part, bool /*is_last*/) {
    capture.blocks.insert(capture.blocks.end(), part.blocks.begin(), part.blocks.end());
    return true;
  });
}

Status readRows(const TableType& type, const ExportRequest& request, const ReadParts& read, const TakeRows& take) {
  if (type.made_from == MadeFrom::kEachPart) {
    return readEachPart(type, request.options, read, take);
  }
  return analyse(request, read).and_then([&](Analysed&& analysed) {
    const Report& report = analysed.report;
    std::set<std::uint32_t> frames;
    for (const Finding& finding : report.findings) {
      if (type.made_from == MadeFrom::kFramesOfFindings && !finding.events.empty() && !report.frames.empty()) {
        frames.insert(report.frames[frameIndexOf(report, finding.events.front())].frame);
      }
    }
    const Status kept = type.made_from == MadeFrom::kAllBlocks ? keepAllBlocks(read, analysed.capture)
                                                               : keepFrames(read, frames, analysed.capture);
    return kept.and_then([&] {
      TableSource source = sourceFor(request.options, analysed.capture);
      source.report = {std::shared_ptr<void>(), &report};
      return makeTable(type.id, source)
          .map([&](const Table& rows) { take(analysed.capture, rows, true); })
          .map_error([&](const Error& error) { return Error{analysed.capture.file + ": " + error.message}; });
    });
  });
}

}  // namespace

std::span<const ExportFormat> exportFormats() { return kExportFormats; }

std::vector<TableType> filledTableTypes(const TableSource& source) {
  std::vector<TableType> types(tableTypes().begin(), tableTypes().end());
  std::erase_if(types, [&](const TableType& type) { return makeTable(type.id, source).value_or(Table{}).rows == 0; });
  return types;
}

Status writeExport(const ExportRequest& request, const ReadParts& read, const WriteOut& write) {
  const std::string_view format = request.format;
  if (format == "perfetto" || (format == "html" && request.table.empty())) {
    return (format == "html" ? writeHtml : writePerfetto)(read, request.options, write);
  }
  if (format == "sarif") {
    return analyse(request, read).map([&](const Analysed& analysed) {
      write(sarifLog(analysed.capture, analysed.report, request.version));
    });
  }
  return findTableType(request.table.empty() ? "events" : request.table).and_then([&](const TableType* type) {
    const ReadRows read_rows = [&](const TakeRows& take) { return readRows(*type, request, read, take); };
    if (format == "html") {
      return writeTableHtml(read_rows, write);
    }
    bool is_first = true;
    return read_rows([&](const Capture& /*part*/, const Table& rows, bool /*is_last*/) {
      (format == "jsonl" ? writeJsonLines : std::exchange(is_first, false) ? writeCsv : writeCsvRows)(rows, write);
    });
  });
}

}  // namespace rollscope
