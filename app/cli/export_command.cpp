#include <algorithm>
#include <stdexcept>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/analysis/analyzer.h"
#include "core/analysis/instructions/timing.h"
#include "core/analysis/tables.h"
#include "core/base/files.h"
#include "core/base/safe_text.h"
#include "core/output/export_formats.h"
#include "core/output/sarif.h"

namespace rollscope::cli {
namespace {

Status exportTo(platform::OutputFile& out, const ExportCommand& command, LoadOptions load_options) {
  const std::filesystem::path path(command.file);
  if (command.format == "rscap") {
    if (const Scope& scope = command.reading.scope; scope.label || scope.pipeline || scope.pass) {
      return fail("a .rscap file holds whole frames, so --label, --pipeline and --pass do not go with --to rscap");
    }
    if (command.reading.scope.frames) {
      load_options.copies_frame = [&](std::uint32_t frame) { return command.reading.scope.holdsFrame(frame); };
    }
    return copyCapture(Paths(&path, 1), load_options, [&](Bytes bytes) { return out.write(bytes); }).map(printNotes);
  }
  if (command.format == "sarif") {
    return analyseFile(command.file, command.reading).and_then([&](const Analysed& analysed) {
      return out.write(sarifLog(analysed.capture, analysed.report, ROLLSCOPE_VERSION));
    });
  }
  const auto capture = loadCapture(path, load_options);
  if (!capture) {
    return fail(capture.error());
  }
  printNotes(*capture);
  const TableSource source{.capture = {std::shared_ptr<void>(), &*capture},
                           .settings = command.reading.settings,
                           .run = command.run == "heavy" ? Run::kHeavy : Run::kLight,
                           .scope = command.reading.scope};
  if (const Status sound = source.scope.isWhole() ? Status() : checkScope(source.scope, *source.needReport()); !sound) {
    return fail(capture->file + ": " + sound.error().message);
  }
  const WriteOut write = [&](std::string_view text) {
    if (const Status written = out.write(text); !written) {
      throw std::runtime_error(oneLine(written.error().message));
    }
  };
  return writeExport(command.format, command.table, source, write).map([&] {
    if (command.table == "instructions") {
      for (const std::string& warning : source.needReport()->instruction_timing->warnings) {
        printMessage("warning", capture->file + ": " + warning);
      }
    }
  });
}

}  // namespace

int run(const ExportCommand& command) {
  if (!command.table.empty() &&
      (command.format == "rscap" || command.format == "perfetto" || command.format == "sarif")) {
    return printError({"--table goes with --to csv, jsonl or html"});
  }
  if (!command.reading.suppressions.empty() && command.format != "sarif") {
    return printError({"--suppress goes with --to sarif"});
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
