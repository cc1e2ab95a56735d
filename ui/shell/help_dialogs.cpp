#include "ui/shell/help_dialogs.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QMenuBar>
#include <QScreen>
#include <QTextBrowser>

#include "core/model/terms.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

using Pair = std::pair<const char*, const char*>;

constexpr Pair kTimelineKeys[] = {
    {"Zoom at the cursor", "Wheel, or W and S"},
    {"Pan", "Drag, Shift+wheel, or A and D"},
    {"Scroll the tracks", "Drag, wheel over the titles, PgUp, PgDown"},
    {"Move a lane", "Drag its title, or Ctrl+Up and Ctrl+Down"},
    {"Hide and show lanes", "Right click, or the menu key"},
    {"Measure a range", "Drag on the ruler, or Shift+drag"},
    {"Measure the selection", "M"},
    {"Make the range or the bar the scope", "Enter"},
    {"Select", "Click, or the arrow keys"},
    {"Zoom to the selection", "Double click, or F"},
    {"Show everything", "Home"},
    {"Clear the selection", "Esc"},
    {"Next and previous stall", "N, Shift+N"},
    {"Go to a stall's blocker", "B"},
    {"Light or heavy run", "H"},
    {"Next colouring", "C"},
};

constexpr Pair kGlossary[] = {
    {"Context", terms::kContext},    {"Roll", terms::kRoll},         {"Redundant roll", terms::kRedundantRoll},
    {"Stall", terms::kStall},        {"Blocker", terms::kBlocker},   {"GPU idle", terms::kIdle},
    {"Time lost", terms::kTimeLost}, {"Barrier", terms::kBarrier},   {"Light run", terms::kLightRun},
    {"Heavy run", terms::kHeavyRun}, {"Exact", terms::kExact},       {"Measured", terms::kMeasured},
    {"Shared", terms::kShared},      {"Modelled", terms::kModelled},
};

void showSheet(const QString& title, const std::vector<RichText>& columns, QSize size, QWidget* parent) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* row = new QHBoxLayout;
  row->setSpacing(1);
  auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
  close->setContentsMargins(12, 8, 12, 8);
  QObject::connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QVBoxLayout* sheet = makeFlushColumn(dialog);
  sheet->addLayout(row);
  sheet->addWidget(close);
  for (const RichText& column : columns) {
    auto* text = new QTextBrowser;
    text->setAccessibleName(title);
    text->document()->setDocumentMargin(18);
    text->setHtml(column.html());
    row->addWidget(text);
  }
  dialog->resize(size.boundedTo(parent->screen()->availableSize() * 0.9));
  dialog->open();
}

void addShortcuts(RichText& text, const QMenu& menu) {
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) {
      addShortcuts(text, *action->menu());
    } else if (!action->shortcut().isEmpty()) {
      text.row(action->iconText().remove(QChar(0x2026)), action->shortcut().toString(QKeySequence::NativeText));
    }
  }
}

}  // namespace

void showShortcutSheet(const QMenuBar& menus, QWidget* parent) {
  RichText window;
  window.title("In the window");
  for (const QAction* menu : menus.actions()) {
    addShortcuts(window, *menu->menu());
  }
  window.row("From a field back to the pane", "Esc");
  RichText timeline;
  timeline.title("In a timeline");
  for (const auto& [what, keys] : kTimelineKeys) {
    timeline.row(what, keys);
  }
  timeline.heading("In a shader's code").row("Follow a branch; come back", "Enter; Backspace");
  timeline.row("Fold and open a block", "Left, Right");
  showSheet("Keyboard shortcuts", {window, timeline}, {940, 660}, parent);
}

void showGlossary(QWidget* parent) {
  RichText text;
  for (const auto& [term, meaning] : kGlossary) {
    (text.empty() ? text.title(term) : text.heading(term)).paragraph(meaning);
  }
  showSheet("Glossary", {text}, {600, 620}, parent);
}

void showAbout(QWidget* parent) {
  RichText text;
  text.title("Rollscope " ROLLSCOPE_VERSION).paragraph("An open GPU profiler for context rolls and compute races.");
  text.note(QString("MIT licence. Built with Qt %1. The register tables are derived from Mesa's data files.")
                .arg(qVersion()));
  showSheet("About Rollscope", {text}, {440, 190}, parent);
}

}  // namespace rollscope::ui
