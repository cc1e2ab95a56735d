#include "ui/panes/overview/tables_pane.h"

#include <QBoxLayout>
#include <QComboBox>
#include <algorithm>

#include "core/output/export_formats.h"
#include "ui/tables/table_widget.h"
#include "ui/widgets/kept_choices.h"

namespace rollscope::ui {

TablesPane::TablesPane(Document& document)
    : Pane(document), choice_(new QComboBox), table_(new TableWidget(document, "Rows")) {
  choice_->setAccessibleName("Table");
  choice_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  choice_->setMaxVisibleItems(30);
  connect(choice_, &QComboBox::activated, this, [this] {
    wanted_ = choice_->currentData().toString();
    table_->setFilter({});
    table_->arrange({});
    table_->setTable(wanted_.toStdString());
  });
  for (const TableType& type : tableTypes()) {
    choice_->addItem(toQString(type.title), toQString(type.id));
  }
  keepChoice(choice_);
  table_->addControl(choice_);
  column()->addWidget(table_);
  setFocusProxy(table_);
}

void TablesPane::rebuild() {
  job_.start([source = document().snapshot().tableSource()] { return filledTableTypes(source); },
             [this](const std::vector<TableType>& types) { offer(types); });
}

void TablesPane::offer(const std::vector<TableType>& types) {
  choice_->clear();
  for (const TableType& type : types) {
    choice_->addItem(toQString(type.title), toQString(type.id));
  }
  choice_->setCurrentIndex(std::max(choice_->findData(wanted_), 0));
  table_->setTable(choice_->currentData().toString().toStdString());
}

}  // namespace rollscope::ui
