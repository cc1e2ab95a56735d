#include <sys/ioctl.h>

#include <cstdarg>

#include "app/recorder/injected/common/next_symbol.h"
#include "app/recorder/injected/tap/tap.h"

int rollscope::recorder::kernelIoctl(int descriptor, unsigned long request, void* argument) {
  return ROLLSCOPE_NEXT(ioctl)(descriptor, request, argument);
}

ROLLSCOPE_EXPORT int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  return _IOC_TYPE(request) == DRM_IOCTL_BASE
             ? rollscope::recorder::Tap::instance().control(descriptor, request, argument)
             : rollscope::recorder::kernelIoctl(descriptor, request, argument);
}

// The layer finds this by name, and tells the launcher itself when the last frame is done.
ROLLSCOPE_EXPORT void rollscopeTapEndFrame() { rollscope::recorder::Tap::instance().endFrame(); }
