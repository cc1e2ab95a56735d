#include "core/load/load.h"

#include <fmt/format.h>

#include "core/base/files.h"
#include "core/load/capture_builder.h"
#include "core/load/sources.h"
#include "core/load/trace_set.h"

namespace rollscope {
namespace {

// Puts the file's name before any error, and makes running out of memory one.
template <typename Load>
auto namingErrors(const std::string& name, Load load) -> decltype(load()) {
  try {
    return load().map_error([&](const Error& error) { return Error{fmt::format("{}: {}", name, error.message)}; });
  } catch (const std::bad_alloc&) {
    return fail(fmt::format("{}: there is not enough memory to open it", name));
  }
}

Result<std::string> readPaths(Paths paths, const LoadOptions& options, rscap::RecordSink& sink) {
  if (std::error_code unknown; paths.size() != 1 || std::filesystem::is_directory(paths[0], unknown)) {
    return readTraceSet(paths, sink);
  }
  return platform::readFile(paths[0]).and_then(
      [&](const SharedBytes& bytes) { return readSource(bytes, paths[0].string(), options, sink); });
}

template <typename Read>
Result<Capture> build(const std::string& name, const LoadOptions& options, Read read) {
  return namingErrors(name, [&] {
    CaptureBuilder builder(name, options);
    return read(builder).and_then([&](const std::string& format) { return builder.finish(format); });
  });
}

std::string nameOf(Paths paths) { return paths.empty() ? std::string() : paths[0].string(); }

}  // namespace

Result<Capture> loadCapture(Paths paths, const LoadOptions& options) {
  return build(nameOf(paths), options, [&](rscap::RecordSink& sink) { return readPaths(paths, options, sink); });
}

Result<Capture> loadCapture(const std::filesystem::path& path, const LoadOptions& options) {
  return loadCapture(Paths(&path, 1), options);
}

Result<Capture> loadCapture(const SharedBytes& bytes, const std::string& name, const LoadOptions& options) {
  return build(name, options, [&](rscap::RecordSink& sink) { return readSource(bytes, name, options, sink); });
}

Result<std::string> readRecords(Paths paths, const LoadOptions& options, rscap::RecordSink& sink) {
  return namingErrors(nameOf(paths), [&] { return readPaths(paths, options, sink); });
}

}  // namespace rollscope
