#include "app/recorder/host/launcher/workspace.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "app/recorder/protocol/protocol.h"
#include "core/base/process.h"

namespace rollscope::recorder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "rollscope-";
constexpr const char* kFolder32Bit = "i686";
// Written once a workspace is locked, so that a folder which has it and no lock has lost its launcher.
constexpr const char* kLockedMark = "locked-while-recording";

tl::unexpected<Error> failToCreate(const fs::path& path, std::string_view cause) {
  return fail(fmt::format("cannot create {}: {}; set TMPDIR to a folder that has room", path.string(), cause));
}

Status makeLink(const fs::path& target, const fs::path& link) {
  std::error_code error;
  fs::remove(link, error);
  fs::create_symlink(target, link, error);
  return error ? failToCreate(link, error.message()) : Status();
}

// A copy, since Steam's container has a /usr of its own, in which a link would dangle. Where a copy has no room or
// may not run, a link is still good for all other programs.
Status placeLibrary(const fs::path& library, const fs::path& place) {
  std::error_code error;
  if (!fs::exists(library, error)) {
    return fail(fmt::format("{} is missing; build or install Rollscope again", library.string()));
  }
  fs::create_directories(place.parent_path(), error);
  struct statvfs volume {};
  const bool may_run = statvfs(place.parent_path().c_str(), &volume) == 0 && (volume.f_flag & ST_NOEXEC) == 0;
  return fs::exists(place, error) || (may_run && fs::copy_file(library, place, error)) ? Status()
                                                                                       : makeLink(library, place);
}

// Not open if the folder is locked already, or is another user's.
Descriptor lockFolder(const fs::path& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status {};
  const bool locked =
      fstat(folder.get(), &status) == 0 && status.st_uid == geteuid() && flock(folder.get(), LOCK_EX | LOCK_NB) == 0;
  return locked ? std::move(folder) : Descriptor();
}

void removeAbandonedWorkspaces(const fs::path& parent) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
    if (entry.path().filename().string().starts_with(kFolderPrefix) &&
        fs::exists(entry.path() / kLockedMark, ignored) && lockFolder(entry.path()).get() >= 0) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

}  // namespace

bool has32BitLibraries() {
  std::error_code ignored;
  return fs::exists(platform::libraryFolder() / kFolder32Bit / kLayerLibrary, ignored);
}

Result<std::unique_ptr<Workspace>> Workspace::create() {
  const char* variable = std::getenv("TMPDIR");
  const std::string_view wish = variable != nullptr ? variable : "";
  const bool usable = wish.starts_with('/') && wish.find_first_of(" :\t\n") == std::string_view::npos;
  const fs::path parent = usable ? wish : "/tmp";
  removeAbandonedWorkspaces(parent);
  std::string path = (parent / kFolderPrefix).string() + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    return failToCreate(path, std::strerror(errno));
  }
  return std::unique_ptr<Workspace>(new Workspace(path));
}

Workspace::Workspace(fs::path path) : path_(std::move(path)), lock_(lockFolder(path_)) {
  if (lock_.get() >= 0) {
    const Descriptor mark(openat(lock_.get(), kLockedMark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  }
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (kept_.empty()) {
    fs::remove_all(path_, ignored);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored)) {
    if (entry.path() != kept_) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

Result<fs::path> Workspace::writeFile(const fs::path& relative, std::string_view contents) const {
  const fs::path path = path_ / relative;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) {
    return failToCreate(path, error.message());
  }
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  const bool written = file != nullptr && std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (file == nullptr || std::fclose(file) != 0 || !written) {
    return failToCreate(path, std::strerror(errno));
  }
  return path;
}

Result<fs::path> Workspace::addLibrary(std::string_view name) const {
  const fs::path folder = path_ / "lib";
  const Status placed = placeLibrary(platform::libraryFolder() / name, folder / name);
  const fs::path library_32 = platform::libraryFolder() / kFolder32Bit / name;
  if (std::error_code ignored; !placed || !fs::exists(library_32, ignored)) {
    return placed.map([&] { return folder / name; });
  }
  // The dynamic loader puts one of these names for the token. What $LIB stands for differs among distributions.
  for (const char* processor : {"x86_64", "haswell", "xeon_phi"}) {
    if (const Status linked = makeLink(".", folder / processor); !linked) {
      return fail(linked.error());
    }
  }
  return placeLibrary(library_32, folder / kFolder32Bit / name).map([&] { return folder / "${PLATFORM}" / name; });
}

Result<fs::path> Workspace::addLayerManifest() const {
  // An implicit layer lies above those that the user or the program asks for.
  const auto add_manifest = [&](std::string_view suffix, const fs::path& library) {
    return writeFile(fmt::format("share/vulkan/implicit_layer.d/rollscope{}.json", suffix),
                     fmt::format(R"({{"file_format_version": "1.1.2", "layer": {{
  "name": "{}{}", "type": "GLOBAL", "library_path": "../../../lib/{}",
  "api_version": "1.4.0", "implementation_version": "1", "description": "Rollscope's recorder",
  "disable_environment": {{"ROLLSCOPE_DISABLE_LAYER": "1"}}}}}})",
                                 kLayerName, suffix, library.string()));
  };
  return addLibrary(kLayerLibrary)
      .and_then([&](const fs::path&) { return add_manifest("", kLayerLibrary); })
      .and_then([&](const fs::path& manifest) {
        return has32BitLibraries() ? add_manifest("_32", fs::path(kFolder32Bit) / kLayerLibrary) : manifest;
      })
      .map([&](const fs::path&) { return path_ / "share"; });
}

Result<fs::path> Workspace::addDeviceTree(const VirtualGpu& gpu) const {
  const fs::path root = path_ / gpu.name;
  const fs::path node = fs::path(kRenderNodePath).relative_path();
  const fs::path character_device = fmt::format("sys/dev/char/226:{}", kRenderNodeMinor);
  // A slot that is unlikely to hold a real device, whose files a driver might then read.
  const std::string slot = "0000:fe:00.0";
  const fs::path pci_device = "sys/devices/" + slot;
  const std::pair<fs::path, std::string> files[] = {
      {node, ""},
      {character_device / "uevent", fmt::format("DEVNAME={}\n", node.lexically_relative("dev").string())},
      {pci_device / "drm" / node.filename() / "uevent", ""},
      {pci_device / "uevent", fmt::format("DRIVER=amdgpu\nPCI_SLOT_NAME={}\n", slot)},
      {pci_device / "vendor", "0x1002\n"},
      {pci_device / "device", fmt::format("{:#06x}\n", gpu.device.device_id)},
      {pci_device / "revision", fmt::format("{:#04x}\n", gpu.device.pci_rev)},
      {pci_device / "subsystem_vendor", "0x1002\n"},
      {pci_device / "subsystem_device", "0x0000\n"},
  };
  for (const auto& [name, contents] : files) {
    if (auto file = writeFile(root / name, contents); !file) {
      return file;
    }
  }
  return makeLink(root / pci_device, root / character_device / "device")
      .and_then([&] { return makeLink("../../bus/pci", root / pci_device / "subsystem"); })
      .map([&] { return fs::path(root); });
}

}  // namespace rollscope::recorder
