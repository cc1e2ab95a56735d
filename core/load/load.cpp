#include "core/load/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "capture_format/code_object/code_object.h"
#include "core/base/files.h"
#include "core/base/mapped_file.h"
#include "core/load/capture_builder.h"
#include "core/load/capture_copier.h"
#include "core/load/format.h"

namespace rollscope {
namespace {

// Puts the file's name before any error, and makes running out of memory one.
template <typename Work>
auto namingErrors(const std::string& name, const Work& work) -> decltype(work()) {
  try {
    return work().map_error([&](const Error& error) { return Error{fmt::format("{}: {}", name, error.message)}; });
  } catch (const std::bad_alloc&) {
    return fail(fmt::format("{}: there is not enough memory to open it", name));
  }
}

Status readCodeObjects(const LoadOptions& options, LoadSink& sink) {
  for (const std::filesystem::path& path : options.code_objects) {
    const Status added = platform::readFile(path).and_then([&](const SharedBytes& bytes) {
      return code::readCodeObject(bytes).map([&](const code::CodeObject& /*sound*/) {
        sink.add(trace::TraceFile{path.filename().string(), bytes});
      });
    });
    if (!added) {
      return fail(fmt::format("{}: {}", path.string(), added.error().message));
    }
  }
  return {};
}

// The one load path.
template <typename Sink>
Result<Capture> load(const CaptureFiles& files, const LoadOptions& options, Sink&& sink) {
  return namingErrors(files.name, [&]() -> Result<Capture> {
    const auto format = readInputs(files.inputs, options, sink).and_then([&](const std::string& name) {
      return readCodeObjects(options, sink).map([&] { return name; });
    });
    if (!files.note.empty()) {
      sink.add(rscap::Note{false, files.note});
    }
    Result<Capture> capture = sink.finish(format);
    if (std::any_of(files.inputs.begin(), files.inputs.end(),
                    [](const Input& input) { return platform::wasShortened(input.bytes.data()); })) {
      return fail("another program shortened the file while it was being read; open it again");
    }
    return capture;
  });
}

template <typename Find>
Result<std::vector<CaptureFiles>> find(const std::string& name, const LoadOptions& options, const Find& find_captures) {
  return namingErrors(name, [&] {
    bool wanted = true;
    auto found = find_captures([&] { return wanted = wanted && (!options.on_progress || options.on_progress(0)); });
    return wanted ? std::move(found) : fail("loading was cancelled");
  });
}

Result<CaptureFiles> onlyCapture(const std::string& name, std::vector<CaptureFiles> captures,
                                 const LoadOptions& options) {
  if (captures.size() == 1) {
    return std::move(captures.front());
  }
  if (options.on_several) {
    std::vector<std::string> names(captures.size());
    std::transform(captures.begin(), captures.end(), names.begin(), [](const CaptureFiles& each) { return each.name; });
    options.on_several(names);
  }
  return fail(fmt::format("{}: the archive holds {} captures; name one, such as {} or {}", name, captures.size(),
                          captures.front().name, captures.back().name));
}

}  // namespace

Result<std::vector<CaptureFiles>> openCaptures(Paths paths, const LoadOptions& options) {
  return find(paths.empty() ? "" : paths[0].string(), options,
              [&](const Proceed& proceed) { return findCaptures(paths, proceed); });
}

Result<CaptureFiles> openCapture(Paths paths, const LoadOptions& options) {
  return openCaptures(paths, options).and_then([&](std::vector<CaptureFiles>&& captures) {
    return onlyCapture(paths[0].string(), std::move(captures), options);
  });
}

Result<Capture> loadCapture(const CaptureFiles& files, const LoadOptions& options) {
  return load(files, options, CaptureBuilder(files.name, options));
}

Result<Capture> loadCapture(const CaptureFiles& files, const LoadOptions& options, CaptureBuilder& builder) {
  return load(files, options, builder);
}

Result<Capture> loadCapture(Paths paths, const LoadOptions& options) {
  return openCapture(paths, options).and_then([&](const CaptureFiles& files) { return loadCapture(files, options); });
}

Result<Capture> loadCapture(const std::filesystem::path& path, const LoadOptions& options) {
  return loadCapture(Paths(&path, 1), options);
}

Result<Capture> loadCapture(const SharedBytes& bytes, const std::string& name, const LoadOptions& options) {
  return find(name, options, [&](const Proceed& proceed) { return findCaptures(bytes, name, proceed); })
      .and_then([&](std::vector<CaptureFiles>&& captures) { return onlyCapture(name, std::move(captures), options); })
      .and_then([&](const CaptureFiles& files) { return loadCapture(files, options); });
}

ReadParts partsOf(const CaptureFiles& files, LoadOptions options) {
  return [&files, given = std::move(options)](const TakePart& take) {
    bool wanted = true;
    LoadOptions in_parts = given;
    in_parts.on_part = [&](const Capture& part, bool is_last) { return wanted = wanted && take(part, is_last); };
    const Status read = loadCapture(files, in_parts).map([&](const Capture& last) { in_parts.on_part(last, true); });
    return wanted ? read : Status();
  };
}

Result<Capture> copyCapture(Paths paths, const LoadOptions& options, const std::function<Status(Bytes)>& write) {
  return openCapture(paths, options).and_then([&](const CaptureFiles& files) {
    return load(files, options, CaptureCopier(files.name, options, write));
  });
}

}  // namespace rollscope
