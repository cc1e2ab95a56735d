// The overview's chart of the contexts in flight.
#pragma once

#include "core/timeline/counter.h"
#include "ui/document/document.h"

namespace rollscope::ui {

class ChartView;

// Busy contexts over one frame, in equal steps of time.
struct InFlight {
  std::vector<timeline::CounterSummary> steps;
  double frame_us = 0;
  std::uint32_t limit = 0;
  QString caption;
};

InFlight contextsInFlight(const Snapshot& snapshot, std::size_t frame_index);
void fillInFlightChart(ChartView& view, const InFlight& data);

}  // namespace rollscope::ui
