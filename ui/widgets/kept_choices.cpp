#include "ui/widgets/kept_choices.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QSettings>

#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kKeptProperty = "keepsChoice";

QString choiceIn(const QWidget& control) {
  if (const auto* list = qobject_cast<const QComboBox*>(&control)) {
    return list->currentText();
  }
  for (const QAbstractButton* button : control.findChildren<QAbstractButton*>()) {
    if (button->isChecked()) {
      return button->text();
    }
  }
  return {};
}

void chooseIn(QWidget& control, const QString& choice) {
  if (auto* list = qobject_cast<QComboBox*>(&control); list != nullptr && list->findText(choice) >= 0) {
    list->setCurrentText(choice);
    emit list->activated(list->currentIndex());
  }
  for (QAbstractButton* button : control.findChildren<QAbstractButton*>()) {
    if (button->text() == choice) {
      button->setChecked(true);
    }
  }
}

}  // namespace

void keepChoice(QWidget* control) { control->setProperty(kKeptProperty, true); }

void restoreChoices(QWidget& pane, const QString& id) {
  QList<QWidget*> controls = pane.findChildren<QWidget*>();
  controls.removeIf([](const QWidget* widget) { return !widget->property(kKeptProperty).toBool(); });
  const auto key_of = [id](const QWidget* control) {
    return QString("choices/%1/%2").arg(id, control->accessibleName().toLower().replace(' ', '-'));
  };
  for (QWidget* control : controls) {
    if (const QVariant stored = QSettings().value(key_of(control)); stored.isValid()) {
      chooseIn(*control, stored.toString());
    }
  }
  // One choice may set others.
  const auto store = [controls, key_of] {
    for (const QWidget* control : controls) {
      QSettings().setValue(key_of(control), choiceIn(*control));
    }
  };
  for (QWidget* control : controls) {
    if (auto* list = qobject_cast<QComboBox*>(control)) {
      QObject::connect(list, &QComboBox::activated, &pane, store);
    } else if (auto* segments = qobject_cast<SegmentedControl*>(control)) {
      QObject::connect(segments, &SegmentedControl::chosen, &pane, store);
    }
  }
}

}  // namespace rollscope::ui
