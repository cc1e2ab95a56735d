#include "ui/shell/search_box.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QLineEdit>

#include "core/analysis/events/event_search.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

SearchBox::SearchBox(Document& document)
    : document_(document), count_(makeLabel({}, TextStyle::kMuted)), field_(new QLineEdit) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(count_);
  row->addWidget(field_);
  field_->setAccessibleName("Search events");
  field_->setPlaceholderText("Search events");
  field_->setToolTip("A call, label, pipeline or state, or an event's number. Enter goes to the next match.");
  field_->addAction(makeIcon(Glyph::kSearch), QLineEdit::LeadingPosition);
  field_->setMinimumWidth(110);
  field_->setMaximumWidth(190);
  connect(field_, &QLineEdit::textChanged, this, &SearchBox::search);
  connect(&document, &Document::changed, this, &SearchBox::search);
  connect(field_, &QLineEdit::returnPressed, this,
          [this] { goToMatch(!QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier)); });
}

void SearchBox::focusField() {
  field_->setFocus();
  field_->selectAll();
}

void SearchBox::search() {
  const QString text = field_->text().trimmed();
  matches_.reset();
  if (text.isEmpty() || !document_.hasSnapshot()) {
    job_.cancel();
    waiting_direction_.reset();
    count_->clear();
    return;
  }
  job_.start(
      [capture = document_.snapshot().capture, wanted = text.toStdString()] { return searchEvents(*capture, wanted); },
      [this](std::vector<EventIndex> found) {
        count_->setText(found.empty() ? "No match" : countText(found.size(), "match"));
        matches_ = std::move(found);
        if (const auto forward = std::exchange(waiting_direction_, std::nullopt)) {
          goToMatch(*forward);
        }
      });
}

void SearchBox::goToMatch(bool forward) {
  if (field_->text().trimmed().isEmpty()) {
    focusField();
    return;
  }
  if (!matches_) {
    waiting_direction_ = forward;
    return;
  }
  const std::vector<EventIndex>& matches = *matches_;
  if (matches.empty()) {
    return;
  }
  const auto& frames = document_.report().frames;
  const std::optional<EventIndex> selected = document_.selection().event;
  const EventIndex from = selected         ? *selected + (forward ? 1 : 0)
                          : frames.empty() ? 0
                                           : frames[document_.currentFrame()].first_event;
  const std::size_t next = std::lower_bound(matches.begin(), matches.end(), from) - matches.begin();
  const std::size_t index = (forward ? next : next + matches.size() - 1) % matches.size();
  count_->setText(countText(index + 1) + " of " + countText(matches.size()));
  const bool typing = field_->hasFocus();
  document_.select({.event = matches[index]});
  document_.showPane();
  if (typing) {
    field_->setFocus();
  }
}

}  // namespace rollscope::ui
