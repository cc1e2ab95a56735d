// File, Export: writes what `rollscope export` or `report --json` would, for the document's scope, run and model.
#pragma once

#include <QDialog>
#include <vector>

#include "core/output/export_formats.h"
#include "ui/document/document.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace rollscope::ui {

class ExportDialog : public QDialog {
 public:
  // The document must have a snapshot.
  ExportDialog(Document& document, QWidget* parent);

 private:
  void showFormat();
  void start();

  Document& document_;
  std::vector<ExportFormat> formats_;
  std::vector<TableType> tables_;
  QComboBox* format_;
  QComboBox* table_;
  QLabel* note_;
  QPushButton* export_;
  Job job_;  // closing the dialog drops it, and leaves no file
};

}  // namespace rollscope::ui
