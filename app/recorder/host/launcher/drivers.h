// The variables that steer a program's Vulkan and OpenGL to the driver and device that are wanted.
#pragma once

#include "app/recorder/host/launcher/environment.h"
#include "app/recorder/host/launcher/workspace.h"

namespace rollscope::recorder {

// Which of the machine's GPUs are Radeons.
enum class Radeons { kNone, kSome, kAll };
Radeons findRealRadeons();

Status useVirtualRadeon(const VirtualGpu& gpu, const Workspace& workspace, Environment& environment);
Status useRadv(Environment& environment);
Status useTap(const Workspace& workspace, Environment& environment);
Status useLayer(const Workspace& workspace, Environment& environment);

// OpenGL on top of Vulkan, where the layer sees it.
void useZink(bool on_virtual_radeon, Environment& environment);
// No X server can show what a virtual Radeon draws, so this works only for programs that can do without one.
void useRadeonsiOffscreen(Environment& environment);

struct DriverAnswer {
  std::string device;
  std::string driver;
};

// Asks RADV, in a process of its own, what it makes of a virtual Radeon. Both names are empty if it
// does not know that GPU; an error means that it could not be asked.
Result<DriverAnswer> probeVirtualRadeon(const VirtualGpu& gpu, const Workspace& workspace);

}  // namespace rollscope::recorder
