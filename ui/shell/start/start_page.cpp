#include "ui/shell/start/start_page.h"

#include <QBoxLayout>
#include <QDir>
#include <QPushButton>
#include <QScrollArea>

#include "ui/shell/start/recent_files.h"
#include "ui/shell/start/samples.h"
#include "ui/theme/icons.h"
#include "ui/theme/text.h"
#include "ui/widgets/tile_grid.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr int kSampleColumns = 3;

// A button that holds labels, and is as tall as they need.
class Tile : public QPushButton {
 public:
  Tile(QLabel* title, QLabel* description, const QMargins& margins) {
    setProperty("role", "tile");
    setCursor(Qt::PointingHandCursor);
    setAutoDefault(true);
    setAccessibleName(title->text());
    setAccessibleDescription(description->text());
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(margins);
    column->setSpacing(2);
    for (QLabel* label : {title, description}) {
      label->setAttribute(Qt::WA_TransparentForMouseEvents);
      column->addWidget(label);
    }
    column->addStretch();
  }

  QSize sizeHint() const override { return layout()->sizeHint(); }
  QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

}  // namespace

StartPage::StartPage() {
  setAccessibleName("Start");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  QScrollArea* sidebar = makeScrollArea(makeSidebar());
  sidebar->setAccessibleName("Open or record");
  sidebar->setFixedWidth(fontMetrics().horizontalAdvance('0') * 42);
  row->addWidget(sidebar);
  QScrollArea* samples = makeScrollArea(makeSamples());
  samples->setAccessibleName("Samples");
  row->addWidget(samples, 1);
}

QWidget* StartPage::makeSidebar() {
  auto* panel = new QFrame;
  panel->setProperty("role", "panel");
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(24, 24, 24, 16);
  column->setSpacing(8);

  auto* logo = new QLabel;
  logo->setPixmap(makeIcon(Glyph::kLogo).pixmap(QSize(44, 44), devicePixelRatio()));
  auto* brand = new QHBoxLayout;
  brand->addWidget(logo);
  brand->addWidget(makeLabel("Rollscope", TextStyle::kFigure), 1);
  column->addLayout(brand);
  column->addWidget(makeParagraph("See what context rolls cost on AMD GPUs, and prove races in compute shaders."));
  column->addSpacing(6);
  column->addWidget(makeButton("Open a capture…", ButtonStyle::kPrimary, [this] { emit browseRequested(); }));
  column->addWidget(makeButton("Record a program…", ButtonStyle::kPlain, [this] { emit recordRequested(); }));
  column->addWidget(makeParagraph(
      "Or drop a file here: .rscap, .rgp, .att, a PM4 stream, a Mesa dump or a typed listing.", TextStyle::kMuted));
  column->addSpacing(10);
  recent_slot_ = new QVBoxLayout;
  column->addLayout(recent_slot_);
  column->addStretch(1);
  return panel;
}

QWidget* StartPage::makeRecent() {
  auto* list = new QWidget;
  QVBoxLayout* column = makeFlushColumn(list);
  column->setSpacing(4);
  column->addWidget(makeLabel("Recent", TextStyle::kStrong));
  const QList<QStringList> captures = recentCaptures();
  if (captures.isEmpty()) {
    column->addWidget(makeParagraph("Captures that you open will be listed here.", TextStyle::kMuted));
  }
  for (const QStringList& paths : captures) {
    const QFileInfo file(paths.first());
    auto* tile = new Tile(new ElidedLabel(file.fileName(), TextStyle::kBody, Qt::ElideMiddle),
                          new ElidedLabel(QDir::toNativeSeparators(file.path()), TextStyle::kMuted, Qt::ElideLeft),
                          {10, 5, 10, 3});
    tile->setToolTip(plainTooltip(paths.join('\n')));
    connect(tile, &QPushButton::clicked, this, [this, paths] { emit openRequested(paths); });
    column->addWidget(tile);
  }
  return list;
}

QWidget* StartPage::makeSamples() {
  auto* list = new QWidget;
  list->setMaximumWidth(1250);
  auto* column = new QVBoxLayout(list);
  column->setContentsMargins(28, 24, 28, 24);
  column->setSpacing(10);
  column->addWidget(makeLabel("Try a sample", TextStyle::kHeading));
  const QList<Sample> samples = bundledSamples();
  if (samples.isEmpty()) {
    column->addWidget(makeParagraph("This installation has no samples.", TextStyle::kMuted));
  }
  QStringList groups;
  for (const Sample& sample : samples) {
    groups << sample.group;
  }
  groups.removeDuplicates();
  for (const QString& group : groups) {
    QLabel* heading = makeLabel(group, TextStyle::kMuted);
    heading->setContentsMargins(0, 6, 0, 0);
    auto* tiles = new TileGrid(fontMetrics().horizontalAdvance('0') * 30, kSampleColumns);
    column->addWidget(heading);
    column->addWidget(tiles);
    for (const Sample& sample : samples) {
      if (sample.group == group) {
        auto* tile = new Tile(makeParagraph(sample.title, TextStyle::kStrong),
                              makeParagraph(sample.description, TextStyle::kMuted), {14, 11, 14, 9});
        connect(tile, &QPushButton::clicked, this, [this, path = sample.path] { emit openRequested({path}); });
        tiles->add(tile);
      }
    }
  }
  column->addStretch(1);
  auto* page = new QWidget;
  makeFlushColumn(page)->addWidget(list);
  return page;
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  if (recent_ != nullptr) {
    recent_->hide();
    recent_->deleteLater();
  }
  recent_ = makeRecent();
  recent_slot_->addWidget(recent_);
}

}  // namespace rollscope::ui
