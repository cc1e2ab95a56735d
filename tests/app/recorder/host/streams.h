// Writes streams as a recorded process would, and collects what a merge makes of them.
#pragma once

#include <fstream>

#include "capture_format/rscap/writer.h"

namespace rollscope::recorder {

struct CollectedRecords : rscap::RecordSink {
  void add(rscap::Info record) override { info = std::move(record); }
  void add(rscap::Tables record) override {
    strings.insert(strings.end(), record.strings.begin(), record.strings.end());
  }
  void add(rscap::Batch record) override { batches.push_back(std::move(record)); }
  void add(rscap::Extension record) override { extensions.push_back(std::move(record)); }
  void add(rscap::Note record) override { notes.push_back(std::move(record)); }

  rscap::Info info;
  std::vector<std::string> strings{""};
  std::vector<rscap::Batch> batches;
  std::vector<rscap::Extension> extensions;
  std::vector<rscap::Note> notes;
};

// Each record is in the file as soon as it has been added.
inline rscap::Writer fileWriter(const std::string& path) {
  return rscap::Writer([path](Bytes bytes) {
    std::ofstream(path, std::ios::app | std::ios::binary) << asText(bytes);
    return Status();
  });
}

}  // namespace rollscope::recorder
