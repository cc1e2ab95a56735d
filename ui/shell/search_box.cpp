#include "ui/shell/search_box.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolTip>
#include <algorithm>
#include <utility>
#include <vector>

#include "core/analysis/table_filter.h"
#include "ui/document/snapshots.h"
#include "ui/tables/table_widget.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

// In a paged capture, which keeps its memory in bounds.
constexpr std::size_t kMostMatches = 10'000'000;

// Among the frames in memory.
Result<Table> matchingEvents(const Snapshot& snapshot, const std::string& text, const Job::Channel& channel) {
  return makeTable("events", snapshot.tableSource()).and_then([&](const Table& events) {
    return TableFilter::parse(text, events.columns).map([&](TableFilter&& filter) {
      std::vector<std::size_t> rows;
      for (std::size_t row = 0; row < events.rows && !channel.cancelled(); ++row) {
        if (filter.matches(events, row)) {
          rows.push_back(row);
        }
      }
      return subset(events, std::move(rows));
    });
  });
}

}  // namespace

SearchBox::SearchBox(Document& document)
    : document_(document),
      count_(makeButton({}, ButtonStyle::kLink, [this] { listMatches(); })),
      field_(new QLineEdit) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(count_);
  row->addWidget(field_);
  count_->setAccessibleName("List the matches");
  count_->hide();
  field_->setAccessibleName("Search events");
  field_->setPlaceholderText("Search events");
  field_->setToolTip(plainTooltip(
      "Any text, an event's number, or a filter as in the Events table:\nstall > 1us   label ~ shadow   redundant\n"
      "Enter goes to the next match, and Down lists them."));
  field_->addAction(makeIcon(Glyph::kSearch), QLineEdit::LeadingPosition);
  field_->setClearButtonEnabled(true);
  field_->setMinimumWidth(110);
  field_->setMaximumWidth(220);
  connect(field_, &QLineEdit::textChanged, this, &SearchBox::search);
  connect(&document, &Document::changed, this, &SearchBox::search);
  connect(field_, &QLineEdit::returnPressed, this,
          [this] { goToMatch(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
}

void SearchBox::focusField() {
  field_->setFocus();
  field_->selectAll();
}

void SearchBox::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Down) {
    listMatches();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void SearchBox::search() {
  static const QRegularExpression number(R"(^#?(\d+)$)");
  const std::string text = field_->text().trimmed().replace(number, R"(index = \1)").toStdString();
  found_.reset();
  if (text.empty() || !document_.hasSnapshot()) {
    job_.cancel();
    waiting_direction_.reset();
    count_->hide();
    document_.marks().setMatches(nullptr);
    return;
  }
  if (document_.snapshot().pager) {
    count_->setText("Searching…");
    count_->show();
  }
  job_.stream([this, snapshot = document_.snapshot(), text](const Job::Channel& channel) {
    const auto events = std::make_shared<std::vector<EventIndex>>();
    Status parsed;
    const Status found = forEachRunOfFrames(snapshot, [&](const Snapshot& run) {
                           parsed = matchingEvents(run, text, channel).map([&](const Table& matches) {
                             for (std::size_t row = 0; row < matches.rows; ++row) {
                               events->push_back(matches.event(row).value_or(0));
                             }
                           });
                           return parsed && !channel.cancelled() && events->size() < kMostMatches;
                         }).and_then([&] { return parsed; });
    channel.post([this, found, events] { present(found, found ? events : nullptr); });
  });
}

void SearchBox::present(Status found, EventMarks::Matches events) {
  const bool stopped = found && document_.snapshot().pager && events->size() >= kMostMatches;
  count_->setText(!found            ? "Not a filter"
                  : events->empty() ? "No match"
                                    : (stopped ? "The first " : "") + countText(events->size(), "match"));
  count_->setToolTip(plainTooltip(found ? "Lists the matches" : toQString(found.error().message)));
  count_->show();
  found_ = std::move(found);
  document_.marks().setMatches(std::move(events));
  if (const auto forward = std::exchange(waiting_direction_, std::nullopt)) {
    goToMatch(*forward);
  }
}

void SearchBox::listMatches() {
  if (!found_) {
    return;
  }
  const QPoint corner = mapToGlobal(rect().bottomRight());
  if (!*found_) {
    QToolTip::showText(mapToGlobal(rect().bottomLeft()), count_->toolTip(), this);
    return;
  }
  auto* popup = new QFrame(this, Qt::Popup);
  popup->setAttribute(Qt::WA_DeleteOnClose);
  popup->setFrameShape(QFrame::StyledPanel);
  auto* list = new TableWidget(document_, "Matches");
  list->setTable([source = document_.snapshot().tableSource(), matches = document_.marks().matches()] {
    return makeTable("events", source).map([&](Table&& events) {
      return withEvents(std::move(events), *source.capture, [&](const EventRef& event) {
        return std::binary_search(matches->begin(), matches->end(), event.block->first_event + event.row);
      });
    });
  });
  makeFlushColumn(popup)->addWidget(list);
  connect(&document_, &Document::paneRequested, popup, &QWidget::close);
  popup->resize(std::min(760, window()->width() - 40), window()->height() * 2 / 5);
  popup->move(corner - QPoint(popup->width(), -2));
  popup->show();
  list->setFocus();
}

void SearchBox::goToMatch(bool forward) {
  if (field_->text().trimmed().isEmpty()) {
    focusField();
    return;
  }
  if (!found_) {
    waiting_direction_ = forward;
    return;
  }
  const EventMarks::Matches matches = document_.marks().matches();
  if (!matches) {
    listMatches();  // which says what is wrong with the filter
  }
  if (!matches || matches->empty()) {
    return;
  }
  const auto& frames = document_.report().frames;
  const std::optional<EventIndex> selected = document_.selection().event;
  const EventIndex from = selected         ? *selected + (forward ? 1 : 0)
                          : frames.empty() ? 0
                                           : frames[document_.currentFrame()].first_event;
  const std::size_t next = std::lower_bound(matches->begin(), matches->end(), from) - matches->begin();
  const std::size_t index = (forward ? next : next + matches->size() - 1) % matches->size();
  count_->setText(countText(index + 1) + " of " + countText(matches->size()));
  const bool typing = field_->hasFocus();
  document_.select({.event = (*matches)[index]});
  document_.showPane();
  if (typing) {
    field_->setFocus();
  }
}

}  // namespace rollscope::ui
