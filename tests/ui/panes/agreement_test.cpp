// Every output gives each event the same time, stall and basis. The CSV is the yardstick.
#include <gmock/gmock.h>

#include <QAbstractButton>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/analysis/events/frame_start.h"
#include "core/output/json_report.h"
#include "core/output/text_page.h"
#include "tests/support/captures.h"
#include "tests/support/files.h"
#include "tests/support/read_back.h"
#include "tests/support/tables.h"
#include "tests/support/trace/synthetic_frame.h"
#include "tests/ui/table_text.h"
#include "ui/document/event_text.h"
#include "ui/panes/events/events_pane.h"

namespace rollscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Figures {
  std::optional<std::int64_t> start, end, duration, stall;
  std::string basis;

  bool operator==(const Figures&) const = default;
};

std::string timeForPeople(std::optional<std::int64_t> ns) { return ns ? formatNs(*ns) : "unknown"; }

class Agreement {
 public:
  explicit Agreement(const std::filesystem::path& file)
      : file_(file),
        capture_(loadCapture(file).value()),
        source_(sourceOf(capture_)),
        table_(makeTable("events", source_).value()) {
    for (const auto& record : csvRecords(csvOf(table_))) {
      const auto number = [&](const char* key) {
        return record.at(key).empty() ? std::nullopt : std::optional<std::int64_t>(std::stoll(record.at(key)));
      };
      events_.push_back(
          {number("start_ns"), number("end_ns"), number("duration_ns"), number("stall_ns"), record.at("basis")});
    }
  }

  void check() const {
    SCOPED_TRACE(file_);
    ASSERT_EQ(events_.size(), capture_.eventCount());
    for (const Figures& event : events_) {
      ASSERT_EQ(event.basis.empty(), !event.start);
      ASSERT_TRUE(!event.duration || std::abs(event.end.value() - event.start.value() - *event.duration) <= 1);
    }
    checkJsonLines();
    checkPerfetto();
    checkHtmlTable();
    checkReports();
    checkWindow();
  }

 private:
  void checkJsonLines() const {
    std::istringstream lines(exported(capture_, "jsonl"));
    std::vector<Figures> read;
    for (std::string line; std::getline(lines, line);) {
      const auto row = nlohmann::json::parse(line);
      const auto number = [&](const char* key) {
        return row[key].is_null() ? std::nullopt : std::optional(row[key].get<std::int64_t>());
      };
      read.push_back({number("start_ns"), number("end_ns"), number("duration_ns"), number("stall_ns"),
                      row["basis"].is_null() ? "" : row["basis"].get<std::string>()});
    }
    EXPECT_TRUE(read == events_);
  }

  void checkPerfetto() const {
    std::vector<Figures> read(events_.size());
    for (const PerfettoSlice& slice : perfettoSlices(exported(capture_, "perfetto"))) {
      if (slice.name == "Context stall") {
        read.at(slice.event.value()).stall = slice.end_ns - slice.start_ns;
      } else if (slice.event) {
        read.at(*slice.event) = {slice.start_ns, slice.end_ns, {}, read[*slice.event].stall, slice.category};
      }
    }
    for (std::size_t index = 0; index < events_.size(); ++index) {
      const Figures& event = events_[index];
      ASSERT_EQ(std::tie(read[index].start, read[index].end, read[index].basis),
                std::tie(event.start, event.end, event.basis))
          << index;
      ASSERT_TRUE(event.stall || !read[index].stall) << index;
      ASSERT_NEAR(read[index].stall.value_or(0), event.stall.value_or(0), 1) << index;
    }
  }

  void checkHtmlTable() const {
    std::istringstream lines(exported(capture_, "html", "events"));
    std::size_t index = 0;
    StartInFrame start_in_frame(capture_, *source_.schedule);  // a page is for people, like the window
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("<tr><td>")) {
        const std::optional<Ticks> start = start_in_frame(capture_.locate(index));
        const Figures& event = events_.at(index++);
        const std::string stall =
            source_.schedule->first() != nullptr ? "<td>" + timeForPeople(event.stall) + "</td>" : "";
        ASSERT_THAT(line, HasSubstr("<td>" + timeForPeople(event.duration) + "</td>" + stall));
        ASSERT_THAT(line, HasSubstr("<td>" + (start ? formatNs(start->ns()) : "unknown") + "</td><td class=t>" +
                                    (event.basis.empty() ? "unknown" : event.basis)));
      }
    }
    EXPECT_EQ(index, events_.size());
  }

  // Reports give sums. Each event's figure was rounded by up to half a nanosecond.
  void checkReports() const {
    const Report& report = *source_.needReport();
    const auto json = nlohmann::json::parse(reportJson(capture_, report));
    const std::string text = pageText(reportPage(capture_, report), false);
    const std::string html = exported(capture_, "html");
    std::int64_t stall_ns = 0;
    std::int64_t timed_ns = 0;
    bool knows_stalls = false;
    bool is_modelled = false;
    for (std::size_t index = 0; index < events_.size(); ++index) {
      const Figures& event = events_[index];
      const EventRef place = capture_.locate(index);
      stall_ns += event.stall.value_or(0);
      timed_ns += place.block->events.kind[place.row] != EventKind::kBarrier ? event.duration.value_or(0) : 0;
      knows_stalls |= event.stall.has_value();
      is_modelled |= event.basis == "modelled";
    }
    const double rounding = static_cast<double>(events_.size()) + 1;
    ASSERT_EQ(!json["starvation"].is_null(), knows_stalls);
    if (knows_stalls) {
      const std::int64_t reported =
          Clock{json["starvation"]["clock_hz"]}.toNs(json["starvation"]["light"]["stall_cycles"]);
      EXPECT_NEAR(reported, stall_ns, rounding);
      EXPECT_THAT(text, HasSubstr(" " + formatNs(reported) + " "));
      EXPECT_THAT(html, HasSubstr("<td>" + formatNs(reported) + "</td>"));
    } else {
      EXPECT_THAT(text + html, Not(HasSubstr("Stalled")));
    }
    if (json.contains("timing")) {
      std::int64_t reported = 0;
      for (const auto& pipeline : json["timing"]["pipelines"]) {
        reported += pipeline["total_ns"].get<std::int64_t>();
      }
      EXPECT_NEAR(reported, timed_ns, rounding);
    }
    EXPECT_EQ(html.find("<small>modelled, light run</small></h2><svg") != std::string::npos, is_modelled);
  }

  // What the Events pane shows, read back as a user would read it, and now and then the details of an event.
  void checkWindow() const {
    ui::Document document({{ui::pathToQString(file_)}});
    document.setTimeUnit(timeline::TimeUnit::kNanoseconds);
    ui::finishJobs();
    ui::EventsPane pane(document);
    for (QAbstractButton* preset : pane.findChildren<QAbstractButton*>()) {
      preset->setChecked(preset->text() == "All");
    }
    pane.show();
    ui::finishJobs();
    const auto& grid = dynamic_cast<const ui::TableGrid&>(*pane.findChild<QTableView*>());
    ASSERT_EQ(grid.table().rowCount(), events_.size());
    // The window counts from each frame's start, which is no later than its first event's.
    std::map<std::uint32_t, std::int64_t> frame_starts;
    for (int line = 0; line < grid.table().rowCount(); ++line) {
      Figures event = events_[line];
      if (event.start) {
        const double in_frame = ui::cellIn(grid, line, "Start").data().toString().remove(',').remove(" ns").toDouble();
        ASSERT_GE(in_frame, 0) << line;
        *event.start -= frame_starts.emplace(capture_.locate(line).block->frame, *event.start - std::llround(in_frame))
                            .first->second;
      }
      for (const auto& [key, ns] :
           {std::pair("Start", event.start), {"duration_ns", event.duration}, {"stall_ns", event.stall}}) {
        bool is_time = false;
        const double shown = ui::cellIn(grid, line, key).data().toString().remove(',').remove(" ns").toDouble(&is_time);
        ASSERT_EQ(is_time, ns.has_value()) << key << line;
        ASSERT_NEAR(shown, ns.value_or(0), key == std::string_view("Start") ? 2 : 1) << key << line;
      }
      ASSERT_EQ(ui::shownIn(grid, line, "basis"), event.basis.empty() ? "unknown" : event.basis) << line;
      if (line % 23 == 0) {
        const std::string details =
            ui::eventSummary(document.snapshot(), line, document.timeUnit()).html().toStdString();
        ASSERT_THAT(details, HasSubstr(event.basis.empty() ? "Timing<" : "Timing (" + event.basis));
        ASSERT_THAT(details, HasSubstr("Duration</td><td>" + ui::shownIn(grid, line, "duration_ns")));
        ASSERT_THAT(details, HasSubstr(event.stall > 0 ? "Stall</td><td>" + ui::shownIn(grid, line, "stall_ns") : ""));
      }
    }
  }

  std::filesystem::path file_;
  Capture capture_;
  TableSource source_;
  Table table_;
  std::vector<Figures> events_;
};

TEST(OutputsAgree, OnEverySampleAndCorpusFrame) {
  const TempFolder folder;
  std::vector<std::filesystem::path> files{
      folder.write("sound.rgp", buildProfile(simulateFrame({}).profile, Container::kLegacy)),
      folder.write("withheld.rgp", buildProfile(simulateFrame({.mistags_writes = true}).profile, Container::kLegacy))};
  for (const auto& entry : std::filesystem::directory_iterator(sourcePath("resources/samples"))) {
    if (entry.path().extension() != ".json") {
      files.push_back(entry.path());
    }
  }
  for (const auto& [name, suffix] :
       {std::pair("pm4", ".pm4"), {"pm4", ".zst"}, {"rgp", "kernels.rgp"}, {"released", ".rscap"}}) {
    const auto found = hasCorpus() ? corpusFiles(name, suffix) : std::vector<std::filesystem::path>();
    files.insert(files.end(), found.begin(), found.end());
  }
  for (const std::filesystem::path& file : files) {
    Agreement(file).check();
  }
}

}  // namespace
}  // namespace rollscope::test
