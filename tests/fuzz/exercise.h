// What the fuzzers do with an input once it is a capture.
#pragma once

#include "capture_format/rscap/records.h"
#include "capture_format/support/bytes.h"
#include "core/model/capture.h"

namespace rollscope::fuzz {

void writeEveryTable(const Capture& capture);

// Loads a file's bytes, and runs every analysis and export on what comes of it.
void exercise(Bytes file, const std::string& name);

// A capture's records without the checksums and compression that a fuzzer cannot get past.
struct Records {
  rscap::Info info;
  std::vector<rscap::Tables> tables;
  std::vector<rscap::Batch> batches;
  std::vector<rscap::Extension> extensions;

  static void fields(auto& self, auto&& field) {
    field(1, self.info);
    field(2, self.tables);
    field(3, self.batches);
    field(4, self.extensions);
  }
};

}  // namespace rollscope::fuzz
