// Reads exports back as other programs do.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rollscope::test {

// The header is the first row.
std::vector<std::vector<std::string>> csvRows(std::string_view csv);
// Each row after the header, by the names of the columns.
std::vector<std::map<std::string, std::string>> csvRecords(std::string_view csv);

struct PerfettoSlice {
  std::string name;
  std::string category;
  std::optional<std::uint64_t> event;
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
};

// As Perfetto reads them: an end closes the track's latest begin.
std::vector<PerfettoSlice> perfettoSlices(const std::string& trace);

}  // namespace rollscope::test
