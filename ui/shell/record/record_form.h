// The choices of `rollscope record`, as a form that remembers them.
#pragma once

#include <QStringList>
#include <QVariantMap>
#include <QWidget>
#include <functional>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QMenu;

namespace rollscope::ui {

class RecordForm : public QWidget {
  Q_OBJECT

 public:
  RecordForm();

  // Takes what `rollscope gpus` prints.
  void listGpus(const QString& table);

  bool isFilledIn() const;
  // What is wrong with it, if anything.
  QString complaint() const;
  bool hasTrigger() const;
  QString folder() const;
  // A name made of the program's and the time, unless one was typed.
  QString outputPath() const;
  QStringList commandArguments(const QString& output_path) const;
  // Its NAME=VALUE words.
  QStringList environment() const;
  // Puts the program first among those that are remembered, each with its own choices.
  void remember() const;

 signals:
  void changed();

 private:
  QLineEdit* addField(const QString& label, const QString& key, const QString& placeholder,
                      const std::function<QString()>& browse = {});
  void fillRecentMenu(QMenu& menu);
  void recall(const QVariantMap& choices);
  QString chosenGpu() const;
  void showOptionsOfGpu();

  QFormLayout* rows_;
  QLineEdit* program_;
  QLineEdit* arguments_;
  QLineEdit* folder_;
  QLineEdit* environment_;
  QComboBox* gpu_;
  QLabel* gpu_hint_;
  QCheckBox* measure_work_;
  QCheckBox* pictures_;
  QCheckBox* full_timing_;
  QCheckBox* check_races_;
  QCheckBox* isa_;
  QLineEdit* frames_;
  QLineEdit* trigger_;
  QLineEdit* output_;
};

}  // namespace rollscope::ui
