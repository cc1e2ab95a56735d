#include "ui/shell/record/record_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDateTime>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpressionValidator>
#include <QSettings>
#include <QStandardItemModel>
#include <algorithm>

#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kProgramsKey = "programs";
constexpr qsizetype kMaxPrograms = 10;

// The latest first. Each holds the controls' values by their object names.
QList<QVariantMap> rememberedPrograms() {
  QSettings settings;
  QList<QVariantMap> programs(std::clamp<qsizetype>(settings.beginReadArray(kProgramsKey), 0, kMaxPrograms));
  for (int index = 0; index < programs.size(); ++index) {
    settings.setArrayIndex(index);
    for (const QString& key : settings.childKeys()) {
      programs[index][key] = settings.value(key);
    }
  }
  return programs;
}

QString commandOf(const QVariantMap& choices) {
  return (choices["program"].toString() + ' ' + choices["arguments"].toString()).simplified();
}

// No shell sees these paths, yet people type them as if one did.
QString typedPath(const QLineEdit* field) {
  const QString text = field->text().trimmed();
  return text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text;
}

QCheckBox* makeOption(const QString& text, const QString& key, const QString& tooltip) {
  auto* box = new QCheckBox(text);
  box->setObjectName(key);
  box->setToolTip(tooltip);
  return box;
}

}  // namespace

RecordForm::RecordForm() : rows_(new QFormLayout(this)), gpu_(new QComboBox) {
  rows_->setContentsMargins(0, 0, 0, 0);
  rows_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  rows_->setLabelAlignment(Qt::AlignRight | Qt::AlignVCenter);
  program_ = addField(tr("&Program"), "program", tr("A Vulkan or OpenGL program, or its launch script"),
                      [this] { return QFileDialog::getOpenFileName(this, tr("Program to record")); });
  auto* recent = new QPushButton(tr("Rec&ent"));
  recent->setProperty("role", "menu");
  recent->setAutoDefault(false);
  recent->setAccessibleName(tr("Recent programs"));
  recent->setMenu(new QMenu(recent));
  connect(recent->menu(), &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent->menu()); });
  static_cast<QHBoxLayout*>(rows_->itemAt(0, QFormLayout::FieldRole)->layout())->addWidget(recent);
  arguments_ = addField(tr("&Arguments"), "arguments", tr("Put double quotes around one that has spaces"));
  folder_ = addField(tr("Run &in"), "folder", QDir::toNativeSeparators(QDir::currentPath()),
                     [this] { return QFileDialog::getExistingDirectory(this, tr("Folder to run in")); });
  environment_ = addField(tr("E&nvironment"), "environment", tr("Such as: DXVK_HUD=1 TITLE=\"two words\""));

  gpu_->setObjectName("gpu");
  gpu_->setMaxVisibleItems(20);
  gpu_->addItem(tr("This machine's GPU"), "");
  rows_->addRow(tr("&GPU"), gpu_);
  gpu_hint_ = makeLabel({}, TextStyle::kMuted);
  rows_->addRow("", gpu_hint_);

  measure_work_ = makeOption(
      tr("&Measure each draw's work, in a second run"), "measure_work",
      tr("Counts primitives and fragments on this machine's Vulkan device, which narrows the modelled cost of rolls"));
  pictures_ = makeOption(tr("Picture each pa&ss"), "pictures",
                         tr("Keeps a small picture of each pass's first target, from the second run"));
  pictures_->setEnabled(false);
  connect(measure_work_, &QCheckBox::toggled, pictures_, &QWidget::setEnabled);
  full_timing_ = makeOption(tr("&Time every event"), "full_timing",
                            tr("More detail, but the timestamps can keep work from overlapping"));
  check_races_ = makeOption(tr("Check shaders for ra&ces and bad accesses"), "check_races",
                            tr("Proves races between workgroups; shaders run many times slower"));
  isa_ = makeOption(tr("Keep s&haders' ISA"), "isa",
                    tr("Their assembly, on a real or virtual Radeon; pipelines compile slower"));
  auto* options = new QHBoxLayout;
  for (QCheckBox* box : {measure_work_, pictures_, full_timing_, check_races_, isa_}) {
    options->addWidget(box);
  }
  options->addStretch();
  rows_->addRow("", options);

  frames_ = addField(tr("&Frames"), "frames", tr("All, or a range such as 100-109"));
  frames_->setValidator(new QRegularExpressionValidator(QRegularExpression(R"((\d{1,9}(-\d{0,9})?)?)"), frames_));
  trigger_ = addField(tr("&Last frames"), "trigger", tr("Or keep only this many, and save them with Capture"));
  trigger_->setValidator(new QRegularExpressionValidator(QRegularExpression(R"(([1-9]\d{0,5})?)"), trigger_));
  output_ = addField(tr("Sa&ve as"), "output", tr("A new file in your home folder"), [this] {
    return QFileDialog::getSaveFileName(this, tr("Save the capture as"), outputPath(), tr("Captures (*.rscap)"),
                                        nullptr, QFileDialog::DontConfirmOverwrite);
  });

  connect(gpu_, &QComboBox::currentIndexChanged, this, &RecordForm::showOptionsOfGpu);
  recall(rememberedPrograms().value(0));
  showOptionsOfGpu();
  setFocusProxy(program_);
}

QLineEdit* RecordForm::addField(const QString& label, const QString& key, const QString& placeholder,
                                const std::function<QString()>& browse) {
  auto* field = new QLineEdit;
  field->setObjectName(key);
  field->setPlaceholderText(placeholder);
  connect(field, &QLineEdit::textChanged, this, &RecordForm::changed);
  auto* row = new QHBoxLayout;
  row->addWidget(field);
  if (browse) {
    QPushButton* button = makeButton(tr("Browse…"), ButtonStyle::kPlain, [field, browse] {
      if (const QString path = browse(); !path.isEmpty()) {
        field->setText(QDir::toNativeSeparators(path));
      }
    });
    button->setAutoDefault(false);
    button->setAccessibleName(tr("Browse: %1").arg(QString(label).remove('&')));
    row->addWidget(button);
  }
  auto* name = new QLabel(label);
  name->setBuddy(field);
  rows_->addRow(name, row);
  return field;
}

void RecordForm::fillRecentMenu(QMenu& menu) {
  menu.clear();
  for (const QVariantMap& choices : rememberedPrograms()) {
    menu.addAction(fontMetrics().elidedText(commandOf(choices), Qt::ElideMiddle, 560).replace('&', "&&"), this,
                   [this, choices] { recall(choices); });
  }
  const bool any = !menu.isEmpty();
  menu.addSeparator();
  menu.addAction(tr("Clear this list"), this, [] { QSettings().remove(kProgramsKey); })->setEnabled(any);
}

void RecordForm::recall(const QVariantMap& choices) {
  for (QLineEdit* field : {program_, arguments_, folder_, environment_, frames_, trigger_}) {
    field->setText(choices[field->objectName()].toString());
  }
  for (QCheckBox* box : findChildren<QCheckBox*>()) {
    box->setChecked(choices[box->objectName()].toBool());
  }
  const QString gpu = choices.value("gpu", "navi21").toString();
  // Stands in until the list arrives.
  if (gpu_->findData(gpu) < 0) {
    gpu_->addItem(tr("Virtual %1").arg(gpu), gpu);
  }
  gpu_->setCurrentIndex(gpu_->findData(gpu));
}

void RecordForm::listGpus(const QString& table) {
  static const QRegularExpression row(R"(^(\S+) +(gfx\S+) +(.+?) {2,}(.+)$)", QRegularExpression::MultilineOption);
  const QString chosen = chosenGpu();
  for (auto rows = row.globalMatch(table); rows.hasNext();) {
    const QRegularExpressionMatch gpu = rows.next();
    const bool supported = gpu.captured(4) != "not supported";
    gpu_->removeItem(gpu_->findData(gpu.captured(1)));
    gpu_->addItem(tr("Virtual %1: %2, %3").arg(gpu.captured(1), gpu.captured(3), gpu.captured(2)) +
                      (supported ? QString() : tr(" (needs a newer Mesa)")),
                  gpu.captured(1));
    qobject_cast<QStandardItemModel*>(gpu_->model())->item(gpu_->count() - 1)->setEnabled(supported);
  }
  gpu_->setCurrentIndex(gpu_->findData(chosen));
}

QString RecordForm::chosenGpu() const { return gpu_->currentData().toString(); }

void RecordForm::showOptionsOfGpu() {
  const bool is_virtual = !chosenGpu().isEmpty();
  gpu_hint_->setText(is_virtual ? tr("Gives exact context rolls. No shader runs, so the program's window stays blank.")
                                : tr("Gives measured times. Context rolls are known only on a Radeon."));
  measure_work_->setVisible(is_virtual);
  pictures_->setVisible(is_virtual);
  full_timing_->setVisible(!is_virtual);
  check_races_->setVisible(!is_virtual);
}

bool RecordForm::isFilledIn() const { return !typedPath(program_).isEmpty() && complaint().isEmpty(); }

QString RecordForm::complaint() const {
  static const QRegularExpression setting(R"(^[A-Za-z_]\w*=)");
  for (const QString& word : environment()) {
    if (!setting.match(word).hasMatch()) {
      return tr("The environment takes NAME=VALUE, not %1").arg(word);
    }
  }
  if (hasTrigger() && !frames_->text().isEmpty()) {
    return tr("Give a range of frames or a number of last frames, not both.");
  }
  return {};
}

bool RecordForm::hasTrigger() const { return !trigger_->text().isEmpty(); }

QStringList RecordForm::environment() const { return QProcess::splitCommand(environment_->text()); }

QString RecordForm::folder() const { return QDir(typedPath(folder_)).absolutePath(); }

QString RecordForm::outputPath() const {
  if (const QString typed = typedPath(output_); !typed.isEmpty()) {
    return QDir(folder()).absoluteFilePath(typed);
  }
  return QDir::home().filePath(QFileInfo(typedPath(program_)).completeBaseName() +
                               QDateTime::currentDateTime().toString("-yyyyMMdd-HHmmss") + ".rscap");
}

QStringList RecordForm::commandArguments(const QString& output_path) const {
  QStringList arguments{"record", "--progress"};
  const auto add_if = [&](bool wanted, const QStringList& option) { arguments += wanted ? option : QStringList(); };
  const bool is_virtual = !chosenGpu().isEmpty();
  add_if(is_virtual, {"--virtual", chosenGpu()});
  add_if(is_virtual && measure_work_->isChecked(), {"--measure-work"});
  add_if(is_virtual && measure_work_->isChecked() && pictures_->isChecked(), {"--pictures"});
  add_if(!is_virtual && full_timing_->isChecked(), {"--timing", "full"});
  add_if(!is_virtual && check_races_->isChecked(), {"--check-races"});
  add_if(isa_->isChecked(), {"--isa"});
  add_if(!frames_->text().isEmpty(), {"--frames", frames_->text()});
  add_if(hasTrigger(), {"--trigger", trigger_->text()});
  return arguments << "-o" << output_path << "--" << typedPath(program_) << QProcess::splitCommand(arguments_->text());
}

// The output is left out, so that the next recording cannot replace this one unnoticed.
void RecordForm::remember() const {
  QVariantMap latest{{"gpu", chosenGpu()}};
  for (const QLineEdit* field : {program_, arguments_, folder_, environment_, frames_, trigger_}) {
    latest[field->objectName()] = field->text();
  }
  for (const QCheckBox* box : findChildren<QCheckBox*>()) {
    latest[box->objectName()] = box->isChecked();
  }
  QList<QVariantMap> programs = rememberedPrograms();
  programs.removeIf([&](const QVariantMap& each) { return commandOf(each) == commandOf(latest); });
  programs.prepend(latest);
  QSettings settings;
  settings.remove(kProgramsKey);
  settings.beginWriteArray(kProgramsKey);
  for (int index = 0; index < std::min(programs.size(), kMaxPrograms); ++index) {
    settings.setArrayIndex(index);
    for (const auto& [key, value] : programs[index].toStdMap()) {
      settings.setValue(key, value);
    }
  }
  settings.endArray();
}

}  // namespace rollscope::ui
