#include "ui/shell/scope_bar.h"

#include <QHBoxLayout>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <map>
#include <utility>

#include "core/output/overview.h"
#include "ui/document/scope_actions.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMostScopesOffered = 30;
constexpr int kWidestCrumbDigits = 22;

// The costliest first.
std::vector<std::string> namesIn(const Report& report, std::vector<GroupCause> Report::*causes,
                                 std::vector<GroupTime> GroupTimes::*times) {
  std::vector<std::string> names;
  const auto add = [&](const auto& groups) {
    for (const auto& group : groups) {
      if (names.size() < kMostScopesOffered && !group.name.empty() &&
          std::count(names.begin(), names.end(), group.name) == 0) {
        names.push_back(group.name);
      }
    }
  };
  add(report.*causes);
  add(report.measured_times.*times);
  add(report.modelled_times.*times);
  return names;
}

}  // namespace

ScopeBar::ScopeBar(Document& document)
    : document_(document), crumbs_(new QHBoxLayout), refusal_(new ElidedLabel({}, TextStyle::kBody)) {
  setAccessibleName("Scope");
  // A long scope gives way before the window does.
  setMinimumWidth(120);
  auto* narrow = new QToolButton;
  narrow->setText("Narrow ▾");
  narrow->setAccessibleName("Narrow the scope");
  narrow->setToolTip("Every figure is for the scope: some frames, a pass, a label or a pipeline (Ctrl+L)");
  narrow->setShortcut(QKeySequence("Ctrl+L"));
  narrow->setPopupMode(QToolButton::InstantPopup);
  narrow->setMenu(new QMenu(narrow));
  connect(narrow->menu(), &QMenu::aboutToShow, this, [this, menu = narrow->menu()] { fillMenu(*menu); });
  setTone(refusal_, Tone::kCritical);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(4);
  crumbs_->setSpacing(0);
  row->addLayout(crumbs_);
  row->addWidget(narrow);
  row->addWidget(refusal_, 1);
  connect(&document, &Document::changed, this, &ScopeBar::refresh);
  connect(&document, &Document::selectionChanged, refusal_, &QLabel::clear);
  connect(&document, &Document::scopeRefused, refusal_, &QLabel::setText);
}

void ScopeBar::refresh() {
  refusal_->clear();
  while (const QLayoutItem* item = crumbs_->takeAt(0)) {
    item->widget()->hide();
    item->widget()->deleteLater();
    delete item;
  }
  const Scope& scope = document_.snapshot().scope;
  if (scope.isWhole()) {
    crumbs_->addWidget(makeLabel("Whole capture", TextStyle::kMuted));
    return;
  }
  crumbs_->addWidget(makeButton("Whole capture", ButtonStyle::kLink, [this] { document_.setScope({}); }));
  Scope up_to;
  const auto add = [&](auto Scope::*member) {
    if (scope.*member) {
      Scope part;
      Scope without = scope;
      up_to.*member = part.*member = std::exchange(without.*member, std::nullopt);
      if (part.frames) {
        without.pass.reset();  // which would bring its frame back
      }
      addCrumb(part, up_to, without);
    }
  };
  add(&Scope::frames);
  add(&Scope::time_ns);
  add(&Scope::pass);
  add(&Scope::label);
  add(&Scope::pipeline);
}

void ScopeBar::addCrumb(const Scope& part, const Scope& up_to, const Scope& without) {
  const QString name = partText(part);
  const int widest = kWidestCrumbDigits * fontMetrics().horizontalAdvance('0');
  const bool is_name = part.label || part.pipeline;
  QPushButton* crumb =
      makeButton((is_name ? fontMetrics().elidedText(name, Qt::ElideRight, widest) : QString(name)).replace('&', "&&"),
                 ButtonStyle::kLink, [this, up_to] { document_.setScope(up_to); });
  crumb->setToolTip(plainTooltip(toQString(part.text())));
  QToolButton* remove = makeCloseButton("Not only " + name, [this, without] { document_.setScope(without); });
  remove->setToolTip(plainTooltip(remove->accessibleName()));
  crumbs_->addWidget(makeLabel(" › ", TextStyle::kMuted));
  crumbs_->addWidget(crumb);
  crumbs_->addWidget(remove);
}

void ScopeBar::fillMenu(QMenu& menu) {
  qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
  menu.clear();
  const Report& report = document_.report();
  if (document_.snapshot().whole_report->frames.size() > 1) {
    menu.addAction("&Frames…", this, &ScopeBar::askForFrames);
  }
  const auto offer = [this](QMenu& list, const QString& text, const Scope& part) {
    list.addAction(QString(text).replace('&', "&&"), this,
                   [this, part] { document_.setScope(narrowed(document_.scope(), part)); });
  };
  if (const PassBar bar = passBar(report); !bar.parts.empty()) {
    QMenu* passes = menu.addMenu("Pa&ss");
    for (const BarPart& part : bar.parts) {
      if (part.pass) {
        offer(*passes, fontMetrics().elidedText(toQString(part.name).simplified(), Qt::ElideMiddle, 400),
              {.pass = part.pass});
      }
    }
  }
  std::map<std::string, int> depths;
  for (const std::string& path : namesIn(report, &Report::labels, &GroupTimes::labels)) {
    int depth = 0;
    for (const Scope& part : partsOfLabel(path)) {
      depths[part.label.value_or("")] = depth++;
    }
  }
  QMenu* labels = menu.addMenu("&Label");
  for (const auto& [path, depth] : depths) {
    offer(*labels, QString(depth * qsizetype{4}, ' ') + partText({.label = path}).section(' ', 1), {.label = path});
  }
  QMenu* pipelines = menu.addMenu("&Pipeline");
  for (const std::string& name : namesIn(report, &Report::pipelines, &GroupTimes::pipelines)) {
    offer(*pipelines, partText({.pipeline = name}).section(' ', 1), {.pipeline = name});
  }
  labels->setEnabled(!labels->isEmpty());
  pipelines->setEnabled(!pipelines->isEmpty());

  std::vector<Scope> parts;
  if (const std::optional<EventIndex> event = document_.selection().event) {
    parts = partsOfEvent(document_.capture(), *event);
  } else if (report.frames.size() > 1) {
    parts.push_back(partOfFrame(report.frames[document_.currentFrame()].frame));
  }
  addScopeActions(menu, document_, parts);
}

void ScopeBar::askForFrames() {
  const std::vector<FrameSummary>& frames = document_.report().frames;
  auto* dialog = new QInputDialog(this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Frames");
  dialog->setLabelText("A range such as 3-5, 3- or 3:");
  dialog->setTextValue(QString("%1-%2").arg(frames.front().frame).arg(frames.back().frame));
  connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
    if (const std::optional<Scope::Frames> range = parseFrames(text)) {
      document_.setScope(narrowed(document_.scope(), {.frames = range}));
    } else {
      refusal_->setText("'" + text + "' is no range of frames");
    }
  });
  dialog->open();
}

}  // namespace rollscope::ui
