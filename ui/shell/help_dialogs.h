// The sheets of the Help menu.
#pragma once

class QMenuBar;
class QWidget;

namespace rollscope::ui {

// Lists every shortcut in the menus, and the keys and gestures of timelines.
void showShortcutSheet(const QMenuBar& menus, QWidget* parent);
void showGlossary(QWidget* parent);
void showAbout(QWidget* parent);

}  // namespace rollscope::ui
