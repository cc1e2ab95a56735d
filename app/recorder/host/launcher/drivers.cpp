#include "app/recorder/host/launcher/drivers.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>

#include "app/recorder/host/launcher/processes.h"
#include "app/recorder/protocol/protocol.h"
#include "capture_format/support/text.h"
#include "core/base/files.h"

namespace rollscope::recorder {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDefaultDataFolders = "/usr/local/share:/usr/share";

// The entries of a folder whose names begin with `prefix`, sorted.
std::vector<fs::path> entriesNamed(const fs::path& folder, std::string_view prefix) {
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(prefix)) {
      found.push_back(entry.path());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

bool fileHolds(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  const auto contents = fs::is_regular_file(path, ignored) ? platform::readFile(path) : SharedBytes();
  return contents && contains(asText(*contents), text);
}

// A RADV that the user has named wins over the system's, which is how to try another Mesa.
Result<std::vector<fs::path>> findRadvManifests(const Environment& environment) {
  constexpr std::string_view kPrefix = "radeon_";
  const char* variable = environment.get("VK_DRIVER_FILES").empty() ? "VK_ICD_FILENAMES" : "VK_DRIVER_FILES";
  std::vector<fs::path> manifests;
  std::vector<fs::path> missing;
  const std::vector<std::string> names = environment.list(variable);
  for (const fs::path named : names) {
    std::error_code ignored;
    for (const fs::path& file : fs::is_directory(named, ignored) ? entriesNamed(named, "") : std::vector{named}) {
      if (!fs::exists(file, ignored)) {
        missing.push_back(file);
      } else if (file.filename().string().starts_with(kPrefix) || fileHolds(file, "vulkan_radeon")) {
        manifests.push_back(file);
      }
    }
  }
  for (const fs::path& file : missing) {
    if (manifests.empty() && (missing.size() == names.size() || contains(file.filename().string(), "radeon"))) {
      return fail(fmt::format("{} names {}, which does not exist; correct it, or unset it", variable, file.string()));
    }
  }
  std::vector<std::string> folders = environment.list("XDG_DATA_DIRS");
  folders.insert(folders.end(), {"/etc", "/usr/local/share", "/usr/share"});
  for (std::size_t i = 0; i < folders.size() && manifests.empty(); ++i) {
    manifests = entriesNamed(fs::path(folders[i]) / "vulkan/icd.d", kPrefix);
  }
  return manifests;
}

Status preload(std::string_view library, const Workspace& workspace, Environment& environment) {
  return workspace.addLibrary(library).map(
      [&](const fs::path& path) { environment.prepend("LD_PRELOAD", path.string()); });
}

}  // namespace

Radeons findRealRadeons() {
  bool has_radeon = !entriesNamed("/sys/bus/pci/drivers/amdgpu", "0").empty();
  bool has_other = !entriesNamed("/dev", "nvidiactl").empty();
  for (const fs::path& node : entriesNamed("/dev/dri", "renderD")) {
    const std::string minor = node.filename().string().substr(std::string_view("renderD").size());
    std::string vendor;
    std::ifstream("/sys/dev/char/226:" + minor + "/device/vendor") >> vendor;
    has_radeon |= vendor == "0x1002";
    has_other |= vendor != "0x1002" && !vendor.empty();
  }
  if (!has_radeon) {
    return Radeons::kNone;
  }
  return has_other ? Radeons::kSome : Radeons::kAll;
}

Status useVirtualRadeon(const VirtualGpu& gpu, const Workspace& workspace, Environment& environment) {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    return fail(
        "a virtual Radeon keeps its memory in one huge sparse file, which the limit on file size forbids; "
        "lift it with `ulimit -f unlimited`");
  }
  environment.set(kVirtualGpuVariable, gpu.name);
  // The display's own GPU must not be offered to the program, nor be asked to show its images.
  environment.set("MESA_VK_WSI_DEBUG", "sw,linear");
  environment.set("LIBGL_DRI3_DISABLE", "1");
  environment.set("NODEVICE_SELECT", "1");
  environment.set("DISABLE_LAYER_AMD_SWITCHABLE_GRAPHICS_1", "1");
  for (const char* name : {"WAYLAND_DISPLAY", "DRI_PRIME", "LIBGL_ALWAYS_SOFTWARE"}) {
    environment.unset(name);
  }
  return workspace.addDeviceTree(gpu).and_then([&](const fs::path& tree) {
    environment.set(kVirtualTreeVariable, tree.string());
    return preload(kVirtualRadeonLibrary, workspace, environment);
  });
}

Status useRadv(Environment& environment) {
  const auto manifests = findRadvManifests(environment);
  if (!manifests) {
    return fail(manifests.error());
  }
  if (manifests->empty()) {
    return fail("Mesa's Vulkan driver for Radeons, RADV, is not installed; install the package mesa-vulkan-drivers");
  }
  for (const char* name :
       {"VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"}) {
    environment.unset(name);
  }
  for (const fs::path& manifest : *manifests) {
    environment.prepend("VK_DRIVER_FILES", manifest.string());
  }
  environment.set("VK_ICD_FILENAMES", environment.get("VK_DRIVER_FILES"));  // its name before loader 1.3.207
  return {};
}

Status useTap(const Workspace& workspace, Environment& environment) {
  environment.set(kTagsVariable, "1");
  environment.unset("AMD_USERQ");  // user queues bypass the kernel, and so the tap
  return preload(kTapLibrary, workspace, environment);
}

Status useLayer(const Workspace& workspace, Environment& environment) {
  // Steam's container shares /tmp, but no other folder that TMPDIR may name.
  environment.prepend("PRESSURE_VESSEL_FILESYSTEMS_RW", workspace.path().string());
  return workspace.addLayerManifest().map(
      [&](const fs::path& folder) { environment.prepend("XDG_DATA_DIRS", folder.string(), kDefaultDataFolders); });
}

void useZink(bool on_virtual_radeon, Environment& environment) {
  environment.set("MESA_LOADER_DRIVER_OVERRIDE", "zink");
  environment.set("GALLIUM_DRIVER", "zink");
  environment.set("LIBGL_KOPPER_DRI2", "1");
  environment.set("__GLX_VENDOR_LIBRARY_NAME", "mesa");
  // zink takes lavapipe only when it is told to.
  const bool has_gpu =
      on_virtual_radeon || !entriesNamed("/dev/dri", "renderD").empty() || !entriesNamed("/dev", "nvidiactl").empty();
  if (!has_gpu) {
    environment.set("LIBGL_ALWAYS_SOFTWARE", "1");
  }
}

void useRadeonsiOffscreen(Environment& environment) {
  environment.unset("MESA_LOADER_DRIVER_OVERRIDE");
  environment.unset("GALLIUM_DRIVER");
  environment.set("SDL_VIDEODRIVER", "offscreen");
  environment.set("EGL_PLATFORM", "surfaceless");
}

Result<DriverAnswer> probeVirtualRadeon(const VirtualGpu& gpu, const Workspace& workspace) {
  Environment environment = Environment::inherited();
  return useVirtualRadeon(gpu, workspace, environment)
      .and_then([&] { return useRadv(environment); })
      .and_then([&] { return workspace.addLibrary("rollscope-probe"); })
      .and_then([&](const fs::path& path) { return Helper::start({path.string()}, environment); })
      .map([](const Helper& probe) {
        return DriverAnswer{probe.readLine(), probe.readLine()};
      });
}

}  // namespace rollscope::recorder
