#include "app/cli/reading.h"

#include <algorithm>
#include <utility>

#include "app/cli/console.h"

namespace rollscope::cli {
namespace {

Result<Analysed> analyseFiles(const CaptureFiles& files, const Reading& reading) {
  return loadOptions(reading)
      .and_then([&](const LoadOptions& options) {
        return analyzeParts(partsWithNotes(files, options), reading.settings, reading.scope);
      })
      .and_then([&](Analysed&& analysed) -> Result<Analysed> {
        analysed.capture.blocks.clear();
        suppress(reading.suppressions, analysed.report);
        if (const Status sound = checkScope(reading.scope, analysed.report); !sound) {
          return fail(analysed.capture.file + ": " + sound.error().message);
        }
        return std::move(analysed);
      });
}

}  // namespace

Result<LoadOptions> loadOptions(const Reading& reading) {
  const auto gpu = reading.gpu.empty() ? Result<const Gpu*>(nullptr) : findGpu(reading.gpu);
  return gpu.map([&](const Gpu* found) {
    return LoadOptions{.gpu = found,
                       .frame = reading.frame,
                       .code_objects = {reading.code_objects.begin(), reading.code_objects.end()}};
  });
}

Result<Analysed> analyseFile(const std::string& file, const Reading& reading) {
  const std::filesystem::path path(file);
  return loadOptions(reading)
      .and_then([&](const LoadOptions& options) { return openCapture(Paths(&path, 1), options); })
      .and_then([&](const CaptureFiles& files) { return analyseFiles(files, reading); });
}

ReadParts partsWithNotes(const CaptureFiles& files, const LoadOptions& options) {
  return [read = partsOf(files, options), printed = false](const TakePart& take) mutable {
    return read([&](const Capture& part, bool is_last) {
      if (is_last && !std::exchange(printed, true)) {
        printNotes(part);
      }
      return take(part, is_last);
    });
  };
}

void analyseEach(const std::vector<std::string>& files, const Reading& reading,
                 const std::function<bool(const Result<Analysed>&)>& visit) {
  for (const std::string& file : files) {
    const std::filesystem::path path(file);
    const auto captures = openCaptures(Paths(&path, 1));
    const auto analyse = [&](const CaptureFiles& capture) { return visit(analyseFiles(capture, reading)); };
    if (!(captures ? std::all_of(captures->begin(), captures->end(), analyse) : visit(fail(captures.error())))) {
      return;
    }
  }
}

}  // namespace rollscope::cli
