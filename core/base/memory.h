// Advice to the operating system about memory.
#pragma once

#include <cstddef>

namespace rollscope::platform {

// Asks for huge pages behind memory that is about to be filled, which spares a fault for every 4 KiB.
void adviseHugePages(void* start, std::size_t bytes);

}  // namespace rollscope::platform
