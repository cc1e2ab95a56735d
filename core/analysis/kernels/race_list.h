// The races and faults behind a report's findings, one by one, with their source and a map of their workgroups.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/kernels/checked_dispatches.h"
#include "core/model/report.h"

namespace rollscope::races {

// A range of racing elements, or a fault.
struct RaceRow {
  std::shared_ptr<const CheckedDispatch> dispatch;
  const BufferRaces* buffer = nullptr;  // the dispatch's; null for a fault
  const hazards::Conflict* conflict = nullptr;
  std::string pipeline;
  std::string kind;
  std::string variable;
  std::string elements;
  std::string workgroups;
  std::string places;
  std::vector<hazards::Site> sites;  // of all the buffer's races of this kind
};

bool hasRaceRows(const Report& report);
// Those of the first dispatch of each finding, the graver kinds first.
std::vector<RaceRow> raceRowsOf(const Capture& capture, const Report& report);
Table raceRowTable(std::vector<RaceRow> rows);

struct MarkedSource {
  std::vector<std::string> lines;
  std::vector<std::size_t> marked;  // indices into those
};

// The file of the row's first site, with line numbers, and with each site under its line. Without that file's text,
// the sites alone.
MarkedSource markedSourceOf(const Capture& capture, const RaceRow& row);

// Which workgroups race on which part of one buffer.
struct RaceMap {
  struct Mark {
    std::size_t lane = 0;  // an index into `groups`
    double from = 0;       // as shares of the buffer
    double to = 0;
    bool between_groups = false;
    bool is_chosen = false;
  };
  std::string title;
  std::string first_element;
  std::string last_element;
  std::vector<std::uint32_t> groups;
  std::vector<Mark> marks;
};

// Empty for a fault.
RaceMap raceMapOf(const RaceRow& row);

}  // namespace rollscope::races
