// Finds the names and addresses of kernels in a profile's code objects.
#pragma once

#include <cstdint>
#include <vector>

#include "capture_format/rgp/profile.h"

namespace rollscope::rgp {

// Adds the kernels of an ELF code object that was loaded at `address`. A graphics driver's objects call
// all their shaders alike and add nothing; neither does one that is not sound.
void addKernels(Bytes elf, std::uint64_t address, std::vector<Kernel>& kernels);

}  // namespace rollscope::rgp
