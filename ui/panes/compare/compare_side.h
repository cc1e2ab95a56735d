// One side of a comparison, and the controls that choose it.
#pragma once

#include <QPointer>
#include <QWidget>

#include "ui/panes/compare/timeline_pair.h"

class QComboBox;
class QSpinBox;

namespace rollscope::ui {

// A capture, or one frame of it, perhaps as another GPU would run it.
struct ComparedCapture {
  Snapshot snapshot;
  QString title;
  std::optional<std::uint32_t> frame;
  const Gpu* gpu = nullptr;
  Scope scope;  // `frame` takes the place of its frames, times and pass

  // Analyses what was chosen, and lays out its worst frame. Slow; call it off the UI thread.
  TimelinePair::Side prepare(const QString& role) const;
};

// The controls that choose one side of a comparison.
class SidePicker : public QWidget {
  Q_OBJECT

 public:
  SidePicker(const QString& role, Document& own);

  // Lists the captures that are open now. If the one chosen has gone, takes this pane's or, with
  // `prefer_other`, another.
  void refresh(bool prefer_other);
  ComparedCapture choice() const;
  Document& chosen() const;
  void swapWith(SidePicker& other);

 signals:
  void changed();

 private:
  void showChoices();

  Document& own_;
  std::vector<QPointer<Document>> documents_;
  QPointer<Document> picked_;
  QComboBox* capture_;
  QSpinBox* frame_;
  QComboBox* gpu_;
};

}  // namespace rollscope::ui
