#include "app/cli/reading.h"

#include <algorithm>

#include "app/cli/console.h"
#include "core/analysis/analyzer.h"

namespace rollscope::cli {
namespace {

template <typename Files>
Result<Analysed> analyseFiles(const Files& files, const Reading& reading) {
  auto options = loadOptions(reading);
  if (!options) {
    return fail(options.error());
  }
  Analyzer analyzer(reading.settings, reading.scope);
  options->keep_blocks = false;
  options->on_block = [&](const Capture& capture, const Block& block) { analyzer.add(capture, block); };
  return loadCapture(files, *options).and_then([&](Capture&& capture) -> Result<Analysed> {
    printNotes(capture);
    Report report = analyzer.report(capture);
    suppress(reading.suppressions, report);
    if (const Status sound = checkScope(reading.scope, report); !sound) {
      return fail(capture.file + ": " + sound.error().message);
    }
    return Analysed{std::move(capture), std::move(report)};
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
  return analyseFiles(std::filesystem::path(file), reading);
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
