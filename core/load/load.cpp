#include "core/load/load.h"

#include <fmt/format.h>

#include <new>
#include <vector>

#include "core/load/capture_builder.h"
#include "core/load/capture_copier.h"
#include "core/load/format.h"
#include "core/load/unpack.h"

namespace rollscope {
namespace {

// The one load path. It puts the file's name before any error, and makes running out of memory one.
template <typename Sink, typename Open>
Result<Capture> load(const std::string& name, const Open& open, const LoadOptions& options, Sink sink) {
  try {
    const auto format = open([&] { return sink.proceed(0); }).and_then([&](const std::vector<Input>& inputs) {
      return readInputs(inputs, options, sink);
    });
    return sink.finish(format).map_error(
        [&](const Error& error) { return Error{fmt::format("{}: {}", name, error.message)}; });
  } catch (const std::bad_alloc&) {
    return fail(fmt::format("{}: there is not enough memory to open it", name));
  }
}

}  // namespace

Result<Capture> loadCapture(Paths paths, const LoadOptions& options) {
  const std::string name = paths.empty() ? std::string() : paths[0].string();
  const auto open = [&](const auto& proceed) { return openInputs(paths, proceed); };
  return load(name, open, options, CaptureBuilder(name, options));
}

Result<Capture> loadCapture(const std::filesystem::path& path, const LoadOptions& options) {
  return loadCapture(Paths(&path, 1), options);
}

Result<Capture> loadCapture(const SharedBytes& bytes, const std::string& name, const LoadOptions& options) {
  const auto open = [&](const auto& proceed) {
    return unpack({std::filesystem::path(name).filename().string(), bytes}, proceed);
  };
  return load(name, open, options, CaptureBuilder(name, options));
}

Result<Capture> copyCapture(const std::filesystem::path& path, const LoadOptions& options,
                            const std::function<Status(Bytes)>& write) {
  const auto open = [&](const auto& proceed) { return openInputs(Paths(&path, 1), proceed); };
  return load(path.string(), open, options, CaptureCopier(path.string(), options, write));
}

}  // namespace rollscope
