// The choices in a pane's controls that last from one run to the next.
#pragma once

#include <QString>

class QWidget;

namespace rollscope::ui {

// Marks a QComboBox or a SegmentedControl, which is then told by its accessible name.
void keepChoice(QWidget* control);
// Chooses in the marked controls of `pane` what the user last did, and stores what they choose from now on.
void restoreChoices(QWidget& pane, const QString& id);

}  // namespace rollscope::ui
