// One open capture: its loading, its snapshots, and the scope and the selection that all panes share.
#pragma once

#include <QObject>
#include <QStringList>
#include <chrono>

#include "core/analysis/rolls/capture_schedule.h"
#include "core/analysis/tables.h"
#include "core/base/time_format.h"
#include "ui/document/event_marks.h"
#include "ui/document/job.h"
#include "ui/theme/text.h"

namespace rollscope {
class Pager;
}
namespace rollscope::sqtt {
struct Wave;
}

namespace rollscope::ui {

// What to open.
struct Source {
  QStringList paths;  // several only for thread traces
  const Gpu* gpu = nullptr;
  std::optional<std::uint32_t> frame;
  QStringList code_objects;
  std::uint64_t memory_bytes = 160 << 20;  // a .rscap file whose blocks would take more is paged

  QString title() const;
  bool operator==(const Source&) const = default;
};

// A capture with its analysis. It never changes, and a copy is cheap and safe to hand to a Job.
struct Snapshot {
  std::shared_ptr<const Capture> capture;
  std::shared_ptr<const Report> report;             // of `scope`
  std::shared_ptr<const CaptureSchedule> schedule;  // of `run`
  ModelSettings settings;
  Run run = Run::kLight;
  bool partial = false;  // only the first blocks: loading goes on, or was stopped
  Scope scope;
  std::shared_ptr<const Report> whole_report;
  std::shared_ptr<const std::vector<bool>> in_scope;  // by event; null with no scope
  // Null unless the capture is too long for memory. Then `capture`, `schedule` and `in_scope` cover only a run of its
  // frames, which has the document's current one. The reports cover them all.
  std::shared_ptr<const Pager> pager;

  TableSource tableSource() const { return {capture, report, schedule, settings, run, scope}; }
  bool holds(EventIndex event) const { return !in_scope || valueAt(*in_scope, event); }
  // The same with no scope.
  Snapshot whole() const {
    return {capture, whole_report, schedule, settings, run, partial, {}, whole_report, {}, pager};
  }
  EventIndex eventCount() const;  // in memory or not
  // The frame that holds one of those events.
  std::uint32_t frameOf(EventIndex event) const {
    return whole_report->frames[frameIndexOf(*whole_report, event)].frame;
  }
};

// What the user is looking at, shared by all panes.
struct Selection {
  std::optional<EventIndex> event;
  std::optional<std::size_t> frame;    // an index into Report::frames; follows `event` if that is set
  std::optional<std::size_t> finding;  // an index into Report::findings
  // For what is not an event, such as a wave or a submit. The details panel shows it first.
  std::function<RichText()> details;
  QString cause;                     // of rolls: a state's name, or a habit's words
  std::vector<Scope> parts;          // the frame, labels or pipeline that `details` are of
  const sqtt::Wave* wave = nullptr;  // only to compare with those of the snapshot
};

// One open capture. It loads off the UI thread, and gives snapshots of the first blocks on the way.
class Document : public QObject {
  Q_OBJECT

 public:
  enum class State : std::uint8_t { kLoading, kReady, kStopped, kFailed };
  enum class OnDisk : std::uint8_t { kAsRead, kChanged, kGone };

  // A load that takes longer than `patience` shows its first blocks.
  explicit Document(Source source, QObject* parent = nullptr,
                    std::chrono::milliseconds patience = std::chrono::milliseconds(200));

  const Source& source() const { return source_; }
  State state() const { return state_; }
  const QString& error() const { return error_; }
  // What has become of the files since reload() last began.
  OnDisk onDisk() const { return on_disk_; }
  void setOnDisk(OnDisk on_disk);

  // Panes are only asked to show something once there is a snapshot.
  bool hasSnapshot() const { return snapshot_.capture != nullptr; }
  const Snapshot& snapshot() const { return snapshot_; }
  const Capture& capture() const { return *snapshot_.capture; }
  const Report& report() const { return *snapshot_.report; }

  void reload();
  // Also gives up an analysis, and with it the scope, run or settings that called for it.
  void stopLoading();
  // True once an analysis has taken long enough to tell of its progress.
  bool isAnalysing() const { return analysing_; }
  // Reads all of the scope's frames into memory, whatever that takes.
  void holdScope() { reanalyse(true); }
  void setGpu(const Gpu* gpu);
  void setCodeObjects(const QStringList& paths);
  void setSettings(const ModelSettings& settings);
  void setRun(Run run);

  // What every figure is for. The snapshot has it once it is analysed, and `then` is selected at that time. A scope
  // that holds no event is refused.
  const Scope& scope() const { return scope_; }
  void setScope(Scope scope, std::optional<Selection> then = {});

  const Selection& selection() const { return selection_; }
  // `origin` is the pane in which the user chose it, which then need not move to show it.
  // An event in a frame beyond the scope takes the scope to that frame. A frame that is not in memory is read first.
  void select(Selection selection, const QObject* origin = nullptr);
  // Indices into Report::frames, if it has any.
  std::size_t worstFrame() const { return worst_frame_; }
  std::size_t currentFrame() const { return selection_.frame.value_or(worst_frame_); }
  std::uint32_t currentFrameNumber() const {
    return report().frames.empty() ? 0 : report().frames[currentFrame()].frame;
  }
  // A scope of one frame moves along.
  void stepFrame(int step);
  void selectWorstFrame();
  // Brings the pane with this id, such as "timeline", to the front. With no id: whichever suits the selection.
  void showPane(const QString& id = {}) { emit paneRequested(id); }

  EventMarks& marks() { return marks_; }

  timeline::TimeUnit timeUnit() const { return time_unit_; }
  void setTimeUnit(timeline::TimeUnit unit);
  // In the unit that the user chose. Cycles are those of the schedule's clock.
  QString cyclesText(std::int64_t cycles) const;
  QString nanosecondsText(std::int64_t ns) const;

  // The other captures that are open in this window.
  std::function<std::vector<Document*>()> others = [] { return std::vector<Document*>(); };

 signals:
  void stateChanged();
  void progressed(double fraction_done);
  void foundSeveral(const QStringList& paths);  // in an archive, so that loading fails
  // A new snapshot, as for another scope, or a new time unit.
  void changed();
  // A snapshot that differs only in which frames are in memory. selectionChanged() follows.
  void paged();
  void scopeRefused(const QString& reason);
  void selectionChanged(const QObject* origin);
  void paneRequested(const QString& id);

 private:
  static void load(Document* document, const Job::Channel& channel, const Source& source, const Snapshot& recipe,
                   std::optional<std::chrono::milliseconds> patience);
  void setState(State state);
  void publish(Snapshot snapshot);
  void reanalyse(bool hold_scope = false);
  void setAnalysing(bool analysing);
  void pageTo(std::uint32_t frame, Selection then, const QObject* origin);
  void stopPaging();
  void moveScopeTo(std::uint32_t frame, Selection then);
  void selectInScope();

  Source source_;
  std::chrono::milliseconds patience_;
  State state_ = State::kLoading;
  OnDisk on_disk_ = OnDisk::kAsRead;
  QString error_;
  Snapshot snapshot_;
  Selection selection_;
  std::size_t worst_frame_ = 0;
  ModelSettings settings_;
  Run run_ = Run::kLight;
  Scope scope_;
  std::optional<Selection> selection_in_scope_;  // until the snapshot has that scope
  timeline::TimeUnit time_unit_ = timeline::TimeUnit::kAuto;
  EventMarks marks_;
  bool analysing_ = false;
  bool paging_ = false;
  std::optional<Selection> selection_after_paging_;
  Job job_;
  Job page_job_;
};

}  // namespace rollscope::ui
