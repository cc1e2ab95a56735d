// Reads a file that holds nothing but PM4 packets.
#pragma once

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"
#include "capture_format/support/result.h"

namespace rollscope::pm4 {

// Whether the bytes open with packet headers.
bool isRawStream(Bytes bytes);

// Gives a stream to `sink` as one frame, in batches cut between packets. Damage ends the stream with a
// Note, or with an error if no packet came before it.
Status readRawStream(const SharedBytes& bytes, rscap::RecordSink& sink);
Status readWords(const SharedWords& words, rscap::RecordSink& sink);

}  // namespace rollscope::pm4
