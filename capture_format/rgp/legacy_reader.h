// Reads a profile from the older container, which Mesa writes too.
#pragma once

#include "capture_format/rgp/profile.h"

namespace rollscope::rgp {

bool isLegacy(Bytes file);
Result<Profile> readLegacyProfile(Bytes file);

}  // namespace rollscope::rgp
