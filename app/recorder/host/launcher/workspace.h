// The temporary folder of a recording, and the files in it that the program needs.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/protocol/virtual_gpus.h"
#include "capture_format/support/result.h"

namespace rollscope::recorder {

bool has32BitLibraries();

// A private temporary folder for one recording, removed with all that it holds. Its path has no
// space or colon, at which LD_PRELOAD splits, so the libraries are loaded from it.
class Workspace {
 public:
  // Also removes the folders that killed recordings have left.
  static Result<std::unique_ptr<Workspace>> create();
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const std::filesystem::path& path() const { return path_; }
  // Leaves this entry of the folder in place for good, and no other.
  void keep(std::filesystem::path entry) { kept_ = std::move(entry); }

  // Each of these makes something in the folder and gives its path.
  Result<std::filesystem::path> writeFile(const std::filesystem::path& relative, std::string_view contents) const;
  // The path is for LD_PRELOAD, and serves 32-bit programs too if the installation has the library for them.
  Result<std::filesystem::path> addLibrary(std::string_view name) const;
  // A folder for XDG_DATA_DIRS, in which the Vulkan loader finds the layer.
  Result<std::filesystem::path> addLayerManifest() const;
  // The files under /dev and /sys through which libdrm finds a GPU.
  Result<std::filesystem::path> addDeviceTree(const VirtualGpu& gpu) const;

 private:
  explicit Workspace(std::filesystem::path path);

  std::filesystem::path path_;
  std::filesystem::path kept_;
  Descriptor lock_;
};

}  // namespace rollscope::recorder
