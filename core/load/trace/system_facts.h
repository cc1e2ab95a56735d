// Lists what a .rgp file says of the machine on which it was made.
#pragma once

#include "capture_format/rgp/profile.h"
#include "core/model/rule.h"

namespace rollscope::trace {

// A group each for the GPU, the host and the file, with what the file gives and nothing else.
Fact::Group systemFacts(const rgp::Profile& profile, sqtt::Generation generation);

}  // namespace rollscope::trace
