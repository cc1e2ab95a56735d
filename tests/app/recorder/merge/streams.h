#pragma once

#include <fstream>

#include "capture_format/native/writer.h"

namespace rollscope::recorder {

struct CollectedRecords : native::RecordSink {
  void add(native::Info record) override { info = std::move(record); }
  void add(native::Tables record) override {
    strings.insert(strings.end(), record.strings.begin(), record.strings.end());
  }
  void add(native::Batch record) override { batches.push_back(std::move(record)); }
  void add(native::Extension record) override { extensions.push_back(std::move(record)); }
  void add(native::Note record) override { notes.push_back(std::move(record)); }

  native::Info info;
  std::vector<std::string> strings{""};
  std::vector<native::Batch> batches;
  std::vector<native::Extension> extensions;
  std::vector<native::Note> notes;
};

// Each record is in the file as soon as it has been added.
inline native::Writer fileWriter(const std::string& path) {
  return native::Writer([path](Bytes bytes) {
    std::ofstream(path, std::ios::app | std::ios::binary) << asText(bytes);
    return Status();
  });
}

}  // namespace rollscope::recorder
