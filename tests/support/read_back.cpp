#include "tests/support/read_back.h"

#include <protozero/pbf_reader.hpp>

namespace rollscope::test {

std::vector<std::vector<std::string>> csvRows(std::string_view csv) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> row(1);
  bool quoted = false;
  for (std::size_t at = 0; at < csv.size(); ++at) {
    if (csv[at] == '"' && !(quoted && csv.substr(at).starts_with("\"\""))) {
      quoted = !quoted;
    } else if (!quoted && csv[at] == ',') {
      row.emplace_back();
    } else if (!quoted && csv[at] == '\n') {
      rows.push_back(row);
      row.assign(1, {});
    } else {
      row.back() += csv[at];
      at += csv[at] == '"' ? 1 : 0;
    }
  }
  return rows;
}

std::vector<std::map<std::string, std::string>> csvRecords(std::string_view csv) {
  const auto rows = csvRows(csv);
  std::vector<std::map<std::string, std::string>> records(rows.size() - 1);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
      records[row - 1][rows[0][column]] = rows[row].at(column);
    }
  }
  return records;
}

std::vector<PerfettoSlice> perfettoSlices(const std::string& trace) {
  std::map<std::uint64_t, std::multimap<std::int64_t, std::pair<int, PerfettoSlice>>> tracks;
  for (protozero::pbf_reader packets(trace); packets.next(1);) {
    auto packet = packets.get_message();
    auto stamp = packet;
    if (!packet.next(11)) {
      continue;
    }
    const std::int64_t time = stamp.next(8) ? stamp.get_int64() : 0;
    const auto fields = packet.get_message();
    auto type = fields, uuid = fields, name = fields, category = fields, annotation = fields;
    PerfettoSlice slice{
        name.next(23) ? name.get_string() : "", category.next(22) ? category.get_string() : "", {}, time};
    if (auto first = annotation.next(4) ? annotation.get_message() : protozero::pbf_reader(); first.next(3)) {
      slice.event = first.get_uint64();
    }
    tracks[uuid.next(11) ? uuid.get_uint64() : 0].emplace(time, std::pair(type.next(9) ? type.get_enum() : 0, slice));
  }
  std::vector<PerfettoSlice> slices;
  for (const auto& [track, events] : tracks) {
    std::vector<PerfettoSlice> open;
    for (const auto& [time, event] : events) {
      if (event.first == 1) {
        open.push_back(event.second);
      } else if (event.first == 2) {
        slices.emplace_back(open.at(open.size() - 1)).end_ns = time;
        open.pop_back();
      }
    }
  }
  return slices;
}

}  // namespace rollscope::test
