#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/analysis/tables.h"
#include "core/base/files.h"

namespace rollscope::cli {
namespace {

Status writeTable(const TableSource& source, const ExportCommand& command, const WriteOut& write) {
  const auto table = makeTable(command.table.empty() ? "events" : command.table, source);
  if (!table) {
    return fail(fmt::format("{}: {}", source.capture->file, table.error().message));
  }
  if (command.format == "html") {
    writeTableHtml(*source.capture, *table, write);
  } else {
    (command.format == "csv" ? writeCsv : writeJsonLines)(*table, write);
  }
  return {};
}

Status exportTo(platform::OutputFile& out, const ExportCommand& command, const LoadOptions& load_options) {
  const std::filesystem::path path(command.file);
  if (command.format == "rscap") {
    return copyCapture(path, load_options, [&](Bytes bytes) { return out.write(bytes); }).map(printNotes);
  }
  const auto capture = loadCapture(path, load_options);
  if (!capture) {
    return fail(capture.error());
  }
  printNotes(*capture);
  const ExportOptions options{command.reading.settings, command.run == "heavy" ? Run::kHeavy : Run::kLight};
  const WriteOut write = [&](std::string_view text) { out.write(text); };
  if (command.format == "perfetto") {
    writePerfetto(*capture, options, write);
  } else if (command.format == "html" && command.table.empty()) {
    writeHtml(*capture, options, write);
  } else {
    return writeTable(
        {.capture = {std::shared_ptr<void>(), &*capture}, .settings = options.settings, .run = options.run}, command,
        write);
  }
  return {};
}

}  // namespace

int run(const ExportCommand& command) {
  if (!command.table.empty() && (command.format == "rscap" || command.format == "perfetto")) {
    return printError({"--table goes with --to csv, jsonl or html"});
  }
  const auto options = loadOptions(command.reading);
  if (!options) {
    return printError(options.error());
  }
  const Status status = platform::OutputFile::create(command.output, filesBehind({command.file}))
                            .and_then([&](platform::OutputFile&& out) {
                              return exportTo(out, command, *options).and_then([&] { return out.commit(); });
                            });
  return status ? kDone : printError(status.error());
}

}  // namespace rollscope::cli
