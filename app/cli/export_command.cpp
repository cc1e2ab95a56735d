#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/base/files.h"
#include "core/output/waves_csv.h"

namespace rollscope::cli {
namespace {

Status writeCsv(const Capture& capture, const std::string& table, const ExportOptions& options, const WriteOut& write) {
  if (table == "waves" && !capture.trace) {
    return fail(fmt::format("{}: it holds no waves; those come from .rgp files and thread traces", capture.file));
  }
  if (table == "waves") {
    trace::writeWavesCsv(*capture.trace, write);
  } else if (table != "rolls") {
    writeEventsCsv(capture, options, write);
  } else if (capture.trace || std::any_of(capture.blocks.begin(), capture.blocks.end(),
                                          [](const auto& block) { return block->rolls.has_value(); })) {
    writeRollsCsv(capture, write);
  } else {
    return fail(fmt::format("{}: its rolls are unknown; record with --virtual GPU to get them", capture.file));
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
  if (command.format == "csv") {
    return writeCsv(*capture, command.table, options, write);
  }
  (command.format == "html" ? writeHtml : writePerfetto)(*capture, options, write);
  return {};
}

}  // namespace

int run(const ExportCommand& command) {
  if (!command.table.empty() && command.format != "csv") {
    return printError({"--table goes with --to csv"});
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
