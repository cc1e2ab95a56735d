#include "ui/panes/passes/pass_bar.h"

#include <QBoxLayout>
#include <QPainter>
#include <algorithm>

#include "core/model/terms.h"
#include "core/output/overview.h"
#include "ui/document/event_text.h"
#include "ui/document/part_button.h"
#include "ui/document/pass_text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

class PassSegment : public PartButton {
 public:
  PassSegment(Document& document, const BarPart& part, std::size_t place)
      : PartButton(document, {.pass = part.pass}),
        value_(toQString(part.value)),
        place_(part.pass ? std::optional(place) : std::nullopt) {
    setAccessibleName(toQString(part.name).simplified());
    setAccessibleDescription(value_);
    const QImage picture = part.first_event ? passPicture(document.capture(), *part.first_event) : QImage();
    setToolTip(RichText().title(accessibleName()).picture(picture).paragraph(value_).html());
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(5);
    setFixedHeight(2 * fontMetrics().height() + 10);
    connect(this, &QAbstractButton::clicked, &document, [&document, event = part.first_event] {
      if (event) {
        document.select({.event = event});
      }
      document.showPane("passes");
    });
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const QColor color = place_ ? theme().category(*place_) : theme().neutral;
    painter.fillRect(rect(), color);
    painter.setPen(QPen(textColorOn(color), 2));
    if (underMouse() || hasFocus()) {
      painter.drawRect(rect().adjusted(2, 2, -2, -2));
    }
    const QRect inner = rect().adjusted(6, 5, -4, -5);
    const auto fits = [&](const QString& text) { return fontMetrics().horizontalAdvance(text) <= inner.width(); };
    // "Pass 3", and as much of the end of its name as fits. A number is never cut.
    const QString number = accessibleName().section(": ", 0, 0);
    const QString name = accessibleName().section(": ", 1).section(" / ", -1);
    const QString full = name.isEmpty() ? number : number + ": " + name;
    const QString bare = place_ ? number.section(' ', 1) : number.section(' ', 0, 0) + " more";
    painter.drawText(inner, Qt::AlignTop,
                     fits(number + ": mmm") ? fontMetrics().elidedText(full, Qt::ElideRight, inner.width())
                     : fits(number)         ? number
                     : fits(bare)           ? bare
                                            : QString());
    painter.drawText(inner, Qt::AlignBottom, fits(value_) ? value_ : QString());
  }

 private:
  QString value_;
  std::optional<std::size_t> place_;  // none for the rest of the passes
};

}  // namespace

QWidget* makePassBar(Document& document) {
  const PassBar bar = passBar(document.report());
  if (bar.parts.empty()) {
    return nullptr;
  }
  auto* card = new Card(toQString(bar.title), terms::kPass);
  const std::optional<Basis> basis = document.report().longest_frame.time_basis;
  if (!basis) {
    QLabel* caveat = makeLabel("Widths are draws, not time: their work is unknown", TextStyle::kMuted);
    caveat->setToolTip(plainTooltip("Recording on a virtual Radeon with --measure-work ranks passes by their cost."));
    card->header()->addWidget(caveat);
  }
  card->header()->addWidget(makeBasisBadge(basis.value_or(Basis::kExact)));
  auto* row = new QHBoxLayout;
  row->setSpacing(1);
  for (const BarPart& part : bar.parts) {
    constexpr double kFinestShares = 1000;
    row->addWidget(new PassSegment(document, part, row->count()), std::max(qRound(part.share * kFinestShares), 1));
  }
  card->body()->addLayout(row);
  return card;
}

}  // namespace rollscope::ui
