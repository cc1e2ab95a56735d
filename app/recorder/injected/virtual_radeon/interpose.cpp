// Makes a program, and the stock libdrm and Mesa in it, find one Radeon and no other GPU. It stands
// in front of libc rather than libdrm, because new drivers issue most ioctls themselves.

// The fortified headers define some of these functions inline.
#undef _FORTIFY_SOURCE

#include <dirent.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "app/recorder/injected/amdgpu/submission.h"
#include "app/recorder/injected/common/next_symbol.h"
#include "app/recorder/injected/virtual_radeon/device/device.h"
#include "app/recorder/protocol/protocol.h"

namespace rollscope::recorder {
namespace {

// Set by the first open of the node, and never freed.
std::atomic<VirtualDevice*> opened_device;

// A path, sent into the launcher's tree if it is one through which GPUs are found.
class Redirected {
 public:
  explicit Redirected(const char* path) : original_(path) {
    // Some callers pass null where the C library's header says that none may, so the test must not be optimised away.
    const char* const volatile given = path;
    const std::string_view text = given != nullptr ? given : "";
    if (text == "/dev/dri" || text.starts_with("/dev/dri/") || text.starts_with("/sys/dev/char/226:")) {
      if (const char* tree = std::getenv(kVirtualTreeVariable)) {
        moved_ = tree + std::string(text);
      }
    }
  }

  const char* path() const { return moved_.empty() ? original_ : moved_.c_str(); }
  bool isNode() const { return !moved_.empty() && original_ == kRenderNodePath; }

 private:
  const char* original_;
  std::string moved_;
};

int openNode(int flags) {
  static VirtualDevice* const device = [] {
    const char* name = std::getenv(kVirtualGpuVariable);
    const VirtualGpu* gpu = findVirtualGpu(name != nullptr ? name : "");
    return gpu != nullptr ? new VirtualDevice(*gpu) : nullptr;
  }();
  if (device == nullptr) {
    errno = ENODEV;
    return -1;
  }
  opened_device = device;
  return device->open(flags);
}

template <typename Open, typename... Mode>
int openPath(Open next, const char* path, int flags, Mode... mode) {
  const Redirected file(path);
  return file.isNode() ? openNode(flags) : next(file.path(), flags, mode...);
}

// Only a whole path is known to lead to the node.
template <typename Open, typename... Mode>
int openPathAt(Open next, int folder, const char* path, int flags, Mode... mode) {
  return openPath([&](const char* moved, auto... rest) { return next(folder, moved, rest...); }, path, flags, mode...);
}

mode_t modeArgument(int flags, va_list arguments) {
  return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

template <typename Stat>
void describeNode(Stat& status) {
  status.st_mode = S_IFCHR | 0666;
  status.st_rdev = makedev(kDrmMajor, kRenderNodeMinor);
  status.st_size = 0;
}

void describeNode(struct statx& status) {
  status.stx_mode = S_IFCHR | 0666;
  status.stx_rdev_major = kDrmMajor;
  status.stx_rdev_minor = kRenderNodeMinor;
  status.stx_size = 0;
}

// Drivers duplicate descriptors, so the device is known by its inode.
template <typename Stat>
bool isDevice(const Stat& status) {
  const VirtualDevice* device = opened_device;
  return device != nullptr && device->identity() == FileIdentity{status.st_dev, status.st_ino};
}

bool isDevice(const struct statx& status) {
  struct stat64 older {};
  older.st_dev = makedev(status.stx_dev_major, status.stx_dev_minor);
  older.st_ino = status.stx_ino;
  return isDevice(older);
}

// With an empty path, the calls that also take a folder describe that descriptor.
template <typename Next, typename Stat>
int statPath(Next next, const char* path, Stat* status) {
  const Redirected file(path);
  const int result = next(file.path(), status);
  if (result == 0 && (file.isNode() || isDevice(*status))) {
    describeNode(*status);
  }
  return result;
}

template <typename Next, typename Stat>
int statDescriptor(Next next, int descriptor, Stat* status) {
  const int result = next(descriptor, status);
  if (result == 0 && isDevice(*status)) {
    describeNode(*status);
  }
  return result;
}

}  // namespace
}  // namespace rollscope::recorder

using namespace rollscope::recorder;

ROLLSCOPE_EXPORT int open(const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = modeArgument(flags, arguments);
  va_end(arguments);
  return openPath(ROLLSCOPE_NEXT(open), path, flags, mode);
}

ROLLSCOPE_EXPORT int open64(const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = modeArgument(flags, arguments);
  va_end(arguments);
  return openPath(ROLLSCOPE_NEXT(open64), path, flags, mode);
}

ROLLSCOPE_EXPORT int __open_2(const char* path, int flags) { return openPath(ROLLSCOPE_NEXT(__open_2), path, flags); }

ROLLSCOPE_EXPORT int __open64_2(const char* path, int flags) {
  return openPath(ROLLSCOPE_NEXT(__open64_2), path, flags);
}

ROLLSCOPE_EXPORT int openat(int folder, const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = modeArgument(flags, arguments);
  va_end(arguments);
  return openPathAt(ROLLSCOPE_NEXT(openat), folder, path, flags, mode);
}

ROLLSCOPE_EXPORT int openat64(int folder, const char* path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = modeArgument(flags, arguments);
  va_end(arguments);
  return openPathAt(ROLLSCOPE_NEXT(openat64), folder, path, flags, mode);
}

ROLLSCOPE_EXPORT int __openat_2(int folder, const char* path, int flags) {
  return openPathAt(ROLLSCOPE_NEXT(__openat_2), folder, path, flags);
}

ROLLSCOPE_EXPORT int __openat64_2(int folder, const char* path, int flags) {
  return openPathAt(ROLLSCOPE_NEXT(__openat64_2), folder, path, flags);
}

ROLLSCOPE_EXPORT FILE* fopen(const char* path, const char* mode) {
  return ROLLSCOPE_NEXT(fopen)(Redirected(path).path(), mode);
}

ROLLSCOPE_EXPORT FILE* fopen64(const char* path, const char* mode) {
  return ROLLSCOPE_NEXT(fopen64)(Redirected(path).path(), mode);
}

ROLLSCOPE_EXPORT DIR* opendir(const char* path) { return ROLLSCOPE_NEXT(opendir)(Redirected(path).path()); }

ROLLSCOPE_EXPORT int access(const char* path, int mode) noexcept {
  return ROLLSCOPE_NEXT(access)(Redirected(path).path(), mode);
}

ROLLSCOPE_EXPORT ssize_t readlink(const char* path, char* target, size_t size) noexcept {
  return ROLLSCOPE_NEXT(readlink)(Redirected(path).path(), target, size);
}

ROLLSCOPE_EXPORT ssize_t __readlink_chk(const char* path, char* target, size_t size, size_t capacity) noexcept {
  return ROLLSCOPE_NEXT(__readlink_chk)(Redirected(path).path(), target, size, capacity);
}

ROLLSCOPE_EXPORT char* realpath(const char* path, char* resolved) noexcept {
  return ROLLSCOPE_NEXT(realpath)(Redirected(path).path(), resolved);
}

ROLLSCOPE_EXPORT char* __realpath_chk(const char* path, char* resolved, size_t capacity) noexcept {
  return ROLLSCOPE_NEXT(__realpath_chk)(Redirected(path).path(), resolved, capacity);
}

ROLLSCOPE_EXPORT int stat(const char* path, struct stat* status) noexcept {
  return statPath(ROLLSCOPE_NEXT(stat), path, status);
}

ROLLSCOPE_EXPORT int stat64(const char* path, struct stat64* status) noexcept {
  return statPath(ROLLSCOPE_NEXT(stat64), path, status);
}

ROLLSCOPE_EXPORT int fstatat(int folder, const char* path, struct stat* status, int flags) noexcept {
  const auto real = ROLLSCOPE_NEXT(fstatat);
  return statPath([&](const char* moved, auto* out) { return real(folder, moved, out, flags); }, path, status);
}

ROLLSCOPE_EXPORT int fstatat64(int folder, const char* path, struct stat64* status, int flags) noexcept {
  const auto real = ROLLSCOPE_NEXT(fstatat64);
  return statPath([&](const char* moved, auto* out) { return real(folder, moved, out, flags); }, path, status);
}

ROLLSCOPE_EXPORT int statx(int folder, const char* path, int flags, unsigned mask, struct statx* status) noexcept {
  const auto real = ROLLSCOPE_NEXT(statx);
  return statPath([&](const char* moved, auto* out) { return real(folder, moved, flags, mask, out); }, path, status);
}

ROLLSCOPE_EXPORT int fstat(int descriptor, struct stat* status) noexcept {
  return statDescriptor(ROLLSCOPE_NEXT(fstat), descriptor, status);
}

ROLLSCOPE_EXPORT int fstat64(int descriptor, struct stat64* status) noexcept {
  return statDescriptor(ROLLSCOPE_NEXT(fstat64), descriptor, status);
}

// What a library calls if it was built for a C library before 2.33, as a libdrm that comes with a program may be.
ROLLSCOPE_EXPORT int __xstat(int /*version*/, const char* path, struct stat* status) noexcept {
  return stat(path, status);
}

ROLLSCOPE_EXPORT int __xstat64(int /*version*/, const char* path, struct stat64* status) noexcept {
  return stat64(path, status);
}

ROLLSCOPE_EXPORT int __fxstat(int /*version*/, int descriptor, struct stat* status) noexcept {
  return fstat(descriptor, status);
}

ROLLSCOPE_EXPORT int __fxstat64(int /*version*/, int descriptor, struct stat64* status) noexcept {
  return fstat64(descriptor, status);
}

ROLLSCOPE_EXPORT int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);

  struct stat64 status {};
  const bool is_for_device =
      _IOC_TYPE(request) == DRM_IOCTL_BASE && ROLLSCOPE_NEXT(fstat64)(descriptor, &status) == 0 && isDevice(status);
  // Structure sizes, which are part of the request, vary between versions of the headers.
  const int error = is_for_device ? opened_device.load()->control(_IOC_NR(request), argument)
                                  : controlSyncFile(descriptor, request, argument);
  if (error == ENOTTY) {
    return ROLLSCOPE_NEXT(ioctl)(descriptor, request, argument);
  }
  if (error != 0) {
    errno = error;
  }
  return error != 0 ? -1 : 0;
}
