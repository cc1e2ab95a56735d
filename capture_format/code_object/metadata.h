// The note in which a compiler describes a code object's shaders.
#pragma once

#include "capture_format/code_object/code_object.h"
#include "capture_format/support/bytes.h"

namespace rollscope::code {

// Fills in the object's hash, and the stages and resources of its functions. Damage ends the note early.
void readMetadata(Bytes message_pack, CodeObject& object);

}  // namespace rollscope::code
