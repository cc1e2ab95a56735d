#pragma once

#include <memory>

#include "core/analysis/rolls/capture_schedule.h"

namespace rollscope {

enum class EventColumn : std::uint8_t {
  kIndex,
  kName,
  kDuration,
  kStall,
  kContext,
  kCause,
  kLabel,
  kPipeline,
  kSize,
  kStart,
  kFrame,
  kKind
};
inline constexpr int kEventColumns = 12;

inline constexpr double kPicosecondsPerNs = 1e3;

// Not rounded, since a cycle is shorter than a nanosecond. What is unknown stays empty.
struct RowTimes {
  std::optional<double> start_ns;
  std::optional<double> duration_ns;
  std::optional<Basis> basis;  // of the duration
  std::optional<double> stall_ns;
  std::optional<std::uint8_t> context;
};

// A capture's events as the rows of a table. Cheap to copy, and safe to share between threads.
class EventRows {
 public:
  EventRows() = default;
  // Walks the capture once.
  EventRows(std::shared_ptr<const Capture> capture, std::shared_ptr<const CaptureSchedule> schedule);

  const Capture& capture() const { return *capture_; }
  RowTimes times(const EventRef& event) const;
  // The clock whose cycles all the times are; empty if timestamps gave them.
  std::optional<Clock> clock() const;

  // Picoseconds for times. For a text column, a number that is equal where the texts are. Empty if unknown.
  std::optional<std::int64_t> value(const EventRef& event, EventColumn column) const;

  static bool isText(EventColumn column);
  static bool isTime(EventColumn column);

  // The text for a value of a column, with times as plain nanoseconds.
  std::string text(EventColumn column, std::int64_t value) const;

 private:
  std::shared_ptr<const Capture> capture_;
  std::shared_ptr<const CaptureSchedule> schedule_;
};

// As filters and CSV headers name a column.
std::string_view columnName(EventColumn column);

}  // namespace rollscope
