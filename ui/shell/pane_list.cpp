#include "ui/shell/pane_list.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <algorithm>
#include <string_view>
#include <utility>

#include "ui/shell/pane_types.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {

PaneList::PaneList() {
  setAccessibleName("Panes");
  setProperty("role", "sidebar");
  setFixedWidth(fontMetrics().horizontalAdvance('0') * 15);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::TabFocus);  // a click leaves the keys to the pane
  QFont small = font();
  small.setPointSizeF(fontInfo().pointSizeF() * 0.82);
  small.setBold(true);
  small.setCapitalization(QFont::AllUppercase);
  const auto add_heading = [&](const char* text) {
    auto* item = new QListWidgetItem(text, this);
    item->setFlags(Qt::NoItemFlags);
    item->setFont(small);
    item->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
    item->setSizeHint({0, fontMetrics().height() + (count() > 1 ? 15 : 9)});
  };
  std::string_view group;
  for (const PaneType& type : paneTypes()) {
    if (std::exchange(group, type.group) != type.group) {
      add_heading(type.group);
    }
    auto* item = new QListWidgetItem(type.title, this);
    item->setToolTip(type.help);
    item->setData(Qt::UserRole, paneIndex(type.id));
  }
  add_heading("Absent");
  (new QListWidgetItem(this))->setToolTip("Which recording would fill them");
  connect(this, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    if (item != nullptr) {
      emit chosen(item->data(Qt::UserRole).toInt());
    }
  });
}

void PaneList::showPanes(const Snapshot& snapshot, int current) {
  const QSignalBlocker quiet(this);
  QListWidgetItem* const rest = item(count() - 1);
  QListWidgetItem* shown = rest;
  std::size_t absent = 0;
  bool group_has_any = false;
  for (int row = count() - 3; row >= 0; --row) {
    const QVariant pane = item(row)->data(Qt::UserRole);
    if (!pane.isValid()) {
      setRowHidden(row, !std::exchange(group_has_any, false));
      continue;
    }
    const bool filled = paneTypes()[pane.toInt()].lackIn(snapshot) == nullptr;
    setRowHidden(row, !filled);
    group_has_any |= filled;
    if (!filled) {
      ++absent;
      rest->setData(Qt::UserRole, pane);
    } else if (pane == current) {
      shown = item(row);
    }
  }
  rest->setText(countText(absent, "pane"));
  setRowHidden(count() - 2, absent == 0);
  setRowHidden(count() - 1, absent == 0);
  setCurrentItem(shown);
}

QWidget* makeAbsentPanesPage(const Snapshot& snapshot, int wanted) {
  std::vector<const Need*> lacks{paneTypes()[wanted].lackIn(snapshot)};
  for (const PaneType& type : paneTypes()) {
    const Need* lack = type.lackIn(snapshot);
    if (lack != nullptr && std::count(lacks.begin(), lacks.end(), lack) == 0) {
      lacks.push_back(lack);
    }
  }
  auto* sheet = new QWidget;
  QVBoxLayout* cards = makeSheet(sheet, 760);
  for (const Need* lack : lacks) {
    auto* card = new Card(lack->lack);
    card->body()->addWidget(makeParagraph(lack->remedy));
    card->body()->addWidget(makeDivider());
    for (const PaneType& type : paneTypes()) {
      if (type.lackIn(snapshot) == lack) {
        card->body()->addWidget(makeParagraph(QString(type.title) + "  ·  " + type.help, TextStyle::kMuted));
      }
    }
    cards->addWidget(card);
  }
  cards->addStretch(1);
  QScrollArea* page = makeScrollArea(sheet);
  page->setAccessibleName("Absent panes");
  return page;
}

}  // namespace rollscope::ui
