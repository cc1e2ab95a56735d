#include "app/cli/reading.h"

#include "app/cli/console.h"
#include "core/analysis/analyzer.h"

namespace rollscope::cli {

Result<LoadOptions> loadOptions(const Reading& reading) {
  const auto gpu = reading.gpu.empty() ? Result<const Gpu*>(nullptr) : findGpu(reading.gpu);
  return gpu.map([&](const Gpu* found) { return LoadOptions{.gpu = found, .frame = reading.frame}; });
}

Result<Analysed> analyseFile(const std::string& file, const Reading& reading) {
  auto options = loadOptions(reading);
  if (!options) {
    return fail(options.error());
  }
  Analyzer analyzer(reading.settings, reading.scope);
  options->keep_blocks = false;
  options->on_block = [&](const Capture& capture, const Block& block) { analyzer.add(capture, block); };
  return loadCapture(std::filesystem::path(file), *options).and_then([&](Capture&& capture) -> Result<Analysed> {
    printNotes(capture);
    Report report = analyzer.report(capture);
    if (const Status sound = checkScope(reading.scope, report); !sound) {
      return fail(capture.file + ": " + sound.error().message);
    }
    return Analysed{std::move(capture), std::move(report)};
  });
}

}  // namespace rollscope::cli
