#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/analysis/analyzer.h"
#include "core/analysis/instructions/timing.h"
#include "core/analysis/tables.h"
#include "core/base/files.h"
#include "core/base/safe_text.h"

namespace rollscope::cli {
namespace {

Status writeTable(const TableSource& source, const ExportCommand& command, const WriteOut& write) {
  const auto table = makeTable(command.table.empty() ? "events" : command.table, source);
  if (!table) {
    return fail(fmt::format("{}: {}", source.capture->file, table.error().message));
  }
  if (table->id == "instructions") {
    for (const std::string& warning : source.needReport()->instruction_timing->warnings) {
      printMessage("warning", fmt::format("{}: {}", source.capture->file, warning));
    }
  }
  if (command.format == "html") {
    writeTableHtml(*source.capture, *table, write);
  } else {
    (command.format == "csv" ? writeCsv : writeJsonLines)(*table, write);
  }
  return {};
}

Status exportTo(platform::OutputFile& out, const ExportCommand& command, LoadOptions load_options) {
  const std::filesystem::path path(command.file);
  if (command.format == "rscap") {
    if (const Scope& scope = command.reading.scope; scope.label || scope.pipeline || scope.pass) {
      return fail("a .rscap file holds whole frames, so --label, --pipeline and --pass do not go with --to rscap");
    }
    if (command.reading.scope.frames) {
      load_options.copies_frame = [&](std::uint32_t frame) { return command.reading.scope.holdsFrame(frame); };
    }
    return copyCapture(path, load_options, [&](Bytes bytes) { return out.write(bytes); }).map(printNotes);
  }
  const auto capture = loadCapture(path, load_options);
  if (!capture) {
    return fail(capture.error());
  }
  printNotes(*capture);
  const ExportOptions options{command.reading.settings, command.run == "heavy" ? Run::kHeavy : Run::kLight,
                              command.reading.scope};
  const TableSource source{.capture = {std::shared_ptr<void>(), &*capture},
                           .settings = options.settings,
                           .run = options.run,
                           .scope = options.scope};
  if (const Status sound = options.scope.isWhole() ? Status() : checkScope(options.scope, *source.needReport());
      !sound) {
    return fail(capture->file + ": " + sound.error().message);
  }
  const WriteOut write = [&](std::string_view text) {
    if (const Status written = out.write(text); !written) {
      throw std::runtime_error(oneLine(written.error().message));
    }
  };
  if (command.format == "perfetto") {
    writePerfetto(*capture, options, write);
  } else if (command.format == "html" && command.table.empty()) {
    writeHtml(*capture, options, write);
  } else {
    return writeTable(source, command, write);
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
  std::vector<std::filesystem::path> inputs = options->code_objects;
  inputs.emplace_back(command.file);
  const Status status =
      platform::OutputFile::create(command.output, filesBehind(inputs)).and_then([&](platform::OutputFile&& out) {
        return exportTo(out, command, *options).and_then([&] { return out.commit(); });
      });
  return status ? kDone : printError(status.error());
}

}  // namespace rollscope::cli
