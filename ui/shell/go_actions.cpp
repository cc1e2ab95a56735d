#include "ui/shell/go_actions.h"

#include <QInputDialog>
#include <QMenu>
#include <algorithm>
#include <climits>
#include <vector>

#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"

namespace rollscope::ui {
namespace {

std::vector<EventIndex> bookmarksOf(Document& document) {
  const auto& all = document.marks().bookmarks();
  return {all.begin(), all.lower_bound(document.hasSnapshot() ? document.snapshot().eventCount() : 0)};
}

void goToEvent(Document& document, EventIndex event) {
  document.select({.event = event});
  document.showPane();
}

}  // namespace

void stepEvent(Document& document, bool forward) {
  if (!document.hasSnapshot() || document.report().frames.empty()) {
    return;
  }
  const Snapshot& snapshot = document.snapshot();
  const std::optional<EventIndex> selected = document.selection().event;
  const EventIndex step = forward || !selected ? 1 : -1;
  const EventIndex count = snapshot.capture->eventCount();
  EventIndex event = selected ? *selected + step : document.report().frames[document.currentFrame()].first_event;
  while (event >= snapshot.capture->firstEvent() && event < count && !snapshot.holds(event)) {
    event += step;
  }
  if (snapshot.holds(event)) {
    document.select({.event = event});  // which ignores one beyond either end
  }
}

void goToFrame(Document& document, std::uint32_t number) {
  const auto from = [](const std::vector<FrameSummary>& frames, std::uint32_t least) {
    return std::partition_point(frames.begin(), frames.end(), [least](const auto& each) { return each.frame < least; });
  };
  const std::vector<FrameSummary>& all = document.snapshot().whole_report->frames;
  if (all.empty()) {
    return;
  }
  const std::uint32_t frame = from(all, std::min(number, all.back().frame))->frame;
  const std::vector<FrameSummary>& held = document.report().frames;
  if (const auto found = from(held, frame); found != held.end() && found->frame == frame) {
    document.select({.frame = found - held.begin()});
  } else {
    document.setScope(narrowed(document.scope(), partOfFrame(frame)), Selection{});
  }
}

void askForFrame(Document& document, QWidget* parent) {
  if (!document.hasSnapshot() || document.report().frames.empty()) {
    return;
  }
  const auto as_int = [](std::uint32_t frame) { return static_cast<int>(std::min<std::uint32_t>(frame, INT_MAX)); };
  const std::vector<FrameSummary>& frames = document.snapshot().whole_report->frames;
  auto* dialog = new QInputDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Go to a frame");
  dialog->setLabelText(QString("&Frame, from %1 to %2").arg(frames.front().frame).arg(frames.back().frame));
  dialog->setIntRange(as_int(frames.front().frame), as_int(frames.back().frame));
  dialog->setIntValue(as_int(document.currentFrameNumber()));
  QObject::connect(dialog, &QInputDialog::intValueSelected, &document,
                   [&document](int number) { goToFrame(document, number); });
  dialog->open();
}

void toggleBookmark(Document& document) {
  if (const std::optional<EventIndex> event = document.selection().event) {
    document.marks().toggleBookmark(*event);
  }
}

void stepBookmark(Document& document, bool forward) {
  const std::vector<EventIndex> marks = bookmarksOf(document);
  if (marks.empty()) {
    return;
  }
  const std::optional<EventIndex> selected = document.selection().event;
  const std::size_t next =
      std::lower_bound(marks.begin(), marks.end(), selected ? *selected + (forward ? 1 : 0) : 0) - marks.begin();
  goToEvent(document, marks[(forward ? next : next + marks.size() - 1) % marks.size()]);
}

void addBookmarks(QMenu& menu, Document& document) {
  for (const EventIndex event : bookmarksOf(document)) {
    const QString text =
        QString("Frame %1: ").arg(document.snapshot().frameOf(event)) + eventTitle(document.capture(), event);
    menu.addAction(text.simplified().replace('&', "&&"), &document, [&document, event] { goToEvent(document, event); });
  }
}

}  // namespace rollscope::ui
