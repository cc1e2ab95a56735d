// All that is known of the selection: its finding, its times, the calls and registers behind its roll, or a
// barrier's waits and flushes.
#pragma once

#include <QTextBrowser>

#include "ui/document/document.h"

namespace rollscope::ui {

class DetailsPanel : public QTextBrowser {
 public:
  explicit DetailsPanel(Document& document);

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void follow(const QUrl& link);

  Document& document_;
  Job job_;
};

}  // namespace rollscope::ui
