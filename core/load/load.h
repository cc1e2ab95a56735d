// Opens captures: the one path from files of any format to a Capture.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"
#include "core/load/inputs.h"
#include "core/model/capture.h"
#include "core/model/parts.h"

namespace rollscope {

class CaptureBuilder;

struct LoadOptions {
  const Gpu* gpu = nullptr;  // overrides what the file or its name says
  std::optional<std::uint32_t> frame;
  bool keep_blocks = true;
  std::vector<std::filesystem::path> code_objects;        // that the waves of a thread trace ran
  std::function<bool(std::uint32_t frame)> copies_frame;  // for copyCapture(); null for all

  // Both are called on the thread that loads. `on_progress` never goes back, and cancels by giving false.
  std::function<void(const Capture& so_far, const Block& block)> on_block;
  std::function<bool(double fraction_done)> on_progress;
  // For partsOf(): told the capture, which then drops its blocks, whenever they hold about `part_events` events.
  TakePart on_part;
  EventIndex part_events = 4096;
  // Told the names of the captures in an archive that holds several, where one was asked for.
  std::function<void(const std::vector<std::string>& names)> on_several;
};

// Opens a capture of any format, plain or packed. Several paths, or a folder, must be thread
// traces. A partly readable file gives a capture that is not complete(); an error names the file.
Result<Capture> loadCapture(Paths paths, const LoadOptions& options = {});
Result<Capture> loadCapture(const std::filesystem::path& path, const LoadOptions& options = {});

// The same for bytes in memory; `name` stands for the file's.
Result<Capture> loadCapture(const SharedBytes& bytes, const std::string& name, const LoadOptions& options = {});

// The same in two steps, for a caller that takes each capture of an archive in turn.
Result<std::vector<CaptureFiles>> openCaptures(Paths paths, const LoadOptions& options = {});
Result<CaptureFiles> openCapture(Paths paths, const LoadOptions& options = {});  // an error if there are several
Result<Capture> loadCapture(const CaptureFiles& files, const LoadOptions& options = {});
// With a builder that is to outlive the load.
Result<Capture> loadCapture(const CaptureFiles& files, const LoadOptions& options, CaptureBuilder& builder);

// A thread trace comes as one part, since its waves refer to all its blocks. `files` must outlive the result.
ReadParts partsOf(const CaptureFiles& files, LoadOptions options = {});

// Writes a capture's records, or one frame's, as a .rscap file. What it returns holds only the notes.
Result<Capture> copyCapture(Paths paths, const LoadOptions& options, const std::function<Status(Bytes)>& write);

}  // namespace rollscope
