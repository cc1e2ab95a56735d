// Every shader with its registers and occupancy, above the code of the chosen one.
#pragma once

#include <QString>

#include "core/base/isa_listing.h"
#include "ui/document/pane.h"

class QLabel;
class QLineEdit;

namespace rollscope::ui {

class IsaView;
class Legend;
class TableWidget;

class ShadersPane : public Pane {
 public:
  explicit ShadersPane(Document& document);

 protected:
  void rebuild() override;
  void showSelection(bool reveal) override;

 private:
  QWidget* makeCodeSide();
  // One of the selected event's pipeline; else the same as before, or the first.
  void chooseShader();
  void showCode();
  void present(Listing listing);
  void markMatches();
  void goToMatch(bool forward);

  TableWidget* shaders_;
  QLabel* caption_;
  Legend* mix_;
  QLabel* matches_;
  QLineEdit* search_;
  IsaView* code_;
  QWidget* code_side_ = nullptr;
  QLabel* lack_;
  Snapshot listed_;
  QString chosen_;
  ShaderUse shown_;
  Job job_;
};

}  // namespace rollscope::ui
