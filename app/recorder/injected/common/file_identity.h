// Tells whether two descriptors are of one file.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <utility>

namespace rollscope::recorder {

// A device and an inode: the same for all descriptors of one file.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

inline FileIdentity identityOf(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? FileIdentity{status.st_dev, status.st_ino} : FileIdentity{};
}

}  // namespace rollscope::recorder
