#include <fmt/format.h>

#include <algorithm>

#include "app/cli/console.h"
#include "app/cli/reading.h"
#include "capture_format/rscap/writer.h"
#include "core/base/files.h"
#include "core/load/capture_builder.h"
#include "core/load/trace/trace_file.h"
#include "core/load/trace_set.h"
#include "core/output/waves_csv.h"

namespace rollscope::cli {
namespace {

// Copies a source's records, or one frame's, and passes its notes on to the user.
class RecordCopier : public rscap::Writer {
 public:
  RecordCopier(platform::OutputFile& out, const ExportCommand& command, const LoadOptions& options)
      : Writer([&out](Bytes bytes) { return out.write(bytes); }, 3), options_(options), trace_(command.file, whole_) {
    seen_.file = command.file;
  }

  using Writer::add;

  void add(rscap::Info info) override {
    if (options_.gpu != nullptr && !info.gpu.empty()) {
      info.gpu = options_.gpu->name;
      info.gpu_assumed = false;
    }
    if (info.gpu_assumed) {
      seen_.notes.push_back({false, fmt::format("the stream does not name its GPU, so {} is assumed", info.gpu)});
    }
    Writer::add(std::move(info));
  }

  void add(rscap::Batch batch) override {
    if (options_.frame.value_or(batch.frame) == batch.frame) {
      copied_ = true;
      Writer::add(std::move(batch));
    }
  }

  void add(rscap::Extension extension) override {
    if (trace::isTracePiece(extension)) {
      holds_trace_ = true;
      trace_.add(extension);
    }
    Writer::add(std::move(extension));
  }

  void add(rscap::Note note) override {
    seen_.notes.push_back(note);
    Writer::add(std::move(note));
  }

  Status finishCopy() {
    printNotes(seen_);
    if (holds_trace_) {
      return checkTrace().and_then([&] { return finish(); });
    }
    if (options_.frame && !copied_) {
      return fail(fmt::format("{}: it holds no frame {}", seen_.file, *options_.frame));
    }
    return finish();
  }

 private:
  Status checkTrace() {
    const auto capture = trace_.finish("");
    if (!capture) {
      return fail(fmt::format("{}: {}", seen_.file, capture.error().message));
    }
    printNotes(*capture);
    if (options_.frame && (*options_.frame != 0 || capture->blocks.empty() || capture->blocks.back()->frame != 0)) {
      return fail(fmt::format("{}: thread traces go into a .rscap file whole; leave out --frame", seen_.file));
    }
    return {};
  }

  const LoadOptions& options_;
  const LoadOptions whole_;
  CaptureBuilder trace_;  // a thread trace is copied unread, so only decoding it shows what is wrong with it
  Capture seen_;
  bool copied_ = false;
  bool holds_trace_ = false;
};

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
    RecordCopier copier(out, command, load_options);
    return readRecords(Paths(&path, 1), load_options, copier).and_then([&](const std::string&) {
      return copier.finishCopy();
    });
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
