// The pictures of one frame's passes, as HTML.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/output/export.h"

namespace rollscope {

// The first frame among the capture's blocks with a picture of a pass in scope.
std::optional<std::uint32_t> firstPicturedFrame(const Capture& capture, const ExportOptions& options);

// A section for the passes in scope of that frame or, if they have no pictures, of the first frame whose do. Empty if
// there is none.
std::string pictureGallery(const Capture& capture, const ExportOptions& options, std::uint32_t frame);

}  // namespace rollscope
