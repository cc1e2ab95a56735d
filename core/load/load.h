#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "capture_format/support/result.h"
#include "core/model/capture.h"

namespace rollscope {

struct LoadOptions {
  const Gpu* gpu = nullptr;  // overrides what the file or its name says
  std::optional<std::uint32_t> frame;
  bool keep_blocks = true;

  // Both are called on the thread that loads. `on_progress` cancels by giving false.
  std::function<void(const Capture& so_far, const Block& block)> on_block;
  std::function<bool(double fraction_done)> on_progress;
};

using Paths = std::span<const std::filesystem::path>;

// Opens a capture of any format, plain or zstd-compressed. Several paths, or a folder, must be thread
// traces. A partly readable file gives a capture that is not complete(); an error names the file.
Result<Capture> loadCapture(Paths paths, const LoadOptions& options = {});
Result<Capture> loadCapture(const std::filesystem::path& path, const LoadOptions& options = {});

// The same for bytes in memory; `name` stands for the file's.
Result<Capture> loadCapture(const SharedBytes& bytes, const std::string& name, const LoadOptions& options = {});

// Gives a capture's records to `sink` instead of building it, and returns the format's name.
Result<std::string> readRecords(Paths paths, const LoadOptions& options, rscap::RecordSink& sink);

}  // namespace rollscope
