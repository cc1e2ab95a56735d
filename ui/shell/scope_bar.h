// The breadcrumb of the document's scope, and a menu that narrows it.
#pragma once

#include <QWidget>

#include "ui/document/document.h"

class QHBoxLayout;
class QLabel;
class QMenu;

namespace rollscope::ui {

class ScopeBar : public QWidget {
 public:
  explicit ScopeBar(Document& document);

 private:
  void refresh();
  void addCrumb(const Scope& part, const Scope& up_to, const Scope& without);
  void fillMenu(QMenu& menu);
  void askForFrames();

  Document& document_;
  QHBoxLayout* crumbs_;
  QLabel* refusal_;
};

}  // namespace rollscope::ui
