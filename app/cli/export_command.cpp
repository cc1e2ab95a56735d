#include <algorithm>
#include <stdexcept>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "core/analysis/analyzer.h"
#include "core/analysis/instructions/timing.h"
#include "core/base/files.h"
#include "core/base/safe_text.h"
#include "core/output/export_formats.h"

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
  const Reading& reading = command.reading;
  const WriteOut write = [&](std::string_view text) {
    if (const Status written = out.write(text); !written) {
      throw std::runtime_error(oneLine(written.error().message));
    }
  };
  return openCapture(Paths(&path, 1), load_options).and_then([&](const CaptureFiles& files) {
    ExportRequest request{command.format,
                          command.table,
                          {reading.settings, command.run == "heavy" ? Run::kHeavy : Run::kLight, reading.scope},
                          ROLLSCOPE_VERSION};
    request.on_report = [&](Report& report) {
      suppress(reading.suppressions, report);
      if (command.table == "instructions" && report.instruction_timing) {
        for (const std::string& warning : report.instruction_timing->warnings) {
          printMessage("warning", files.name + ": " + warning);
        }
      }
    };
    const ReadParts read = partsWithNotes(files, load_options);
    return checkScope(reading.scope, read).and_then([&] { return writeExport(request, read, write); });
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
