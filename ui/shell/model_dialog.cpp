#include "ui/shell/model_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

class ModelDialog : public QDialog {
 public:
  ModelDialog(Document& document, QWidget* parent)
      : QDialog(parent), document_(document), form_(new QFormLayout(this)) {
    setWindowTitle("Model settings");
    setAttribute(Qt::WA_DeleteOnClose);
    form_->setContentsMargins(18, 16, 18, 14);
    form_->setVerticalSpacing(8);
    form_->addRow(
        makeParagraph("A command stream holds no times, so they come from a model. Its constants are assumed, unless "
                      "“rollscope calibrate” has timed this Radeon on this machine. Changes apply to this capture "
                      "until it is closed.",
                      TextStyle::kMuted));
    addGpus();
    banks_ = addNumber("Usable &contexts", 0, static_cast<int>(kContextBanks) - 1, "",
                       "How many contexts can be in flight.");
    banks_->setSpecialValueText("the GPU's own");
    latency_ = addNumber("&Retire latency", 0, 1'000'000, " cycles",
                         "From the end of a draw's work until it has left the pipeline.");
    issue_ = addNumber("&Issue cost", 0, 100'000, " cycles", "What the command processor spends on each draw.");
    shader_cost_ =
        addNumber("&Shader cost", 1, 1000, " ×", "The heavy run's work over the light run's, for counted draws.");
    form_->addRow(makeLabel("Warn when a run loses at least", TextStyle::kStrong));
    share_ = addNumber("S&hare of the frame", 0, 100, " %", "Both thresholds must be met.");
    floor_ = addNumber("And this &many", 0, 1'000'000'000, " cycles", "Both thresholds must be met.");

    auto* buttons =
        new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);
    form_->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &ModelDialog::apply);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this,
            [this] { fill({}, nullptr); });
    fill(document.snapshot().settings, document.source().gpu);
  }

 private:
  void addGpus() {
    gpu_->addItem("as the capture says");
    for (const Gpu& gpu : knownGpus()) {
      gpu_->addItem(toQString(gpu.name) + " (" + toQString(familyName(gpu.family)) + ")");
    }
    gpu_->setToolTip("A raw stream does not name its GPU. The family decides how registers are read.");
    form_->addRow("&GPU", gpu_);
  }

  QSpinBox* addNumber(const QString& label, int least, int most, const QString& suffix, const QString& help) {
    auto* box = new QSpinBox;
    box->setRange(least, most);
    box->setSuffix(suffix);
    box->setToolTip(help);
    box->setAccessibleName(QString(label).remove('&'));
    form_->addRow(label, box);
    return box;
  }

  ModelSettings inForce(const ModelSettings& settings) const {
    const Gpu* gpu = document_.capture().gpu;
    return gpu != nullptr ? settings.forGpu(*gpu) : settings;
  }

  void fill(const ModelSettings& chosen, const Gpu* gpu) {
    const ModelSettings settings = inForce(chosen);
    gpu_->setCurrentIndex(gpu == nullptr ? 0 : static_cast<int>(gpu - knownGpus().data()) + 1);
    banks_->setValue(static_cast<int>(settings.banks));
    latency_->setValue(static_cast<int>(settings.retire_latency_cycles));
    issue_->setValue(static_cast<int>(settings.issue_cycles));
    shader_cost_->setValue(static_cast<int>(settings.shader_cost));
    share_->setValue(qRound(settings.hurt_share * 100));
    floor_->setValue(static_cast<int>(settings.hurt_cycles));
  }

  void apply() {
    const ModelSettings usual = inForce({});
    const bool is_usual = latency_->value() == usual.retire_latency_cycles && issue_->value() == usual.issue_cycles;
    document_.setSettings(
        {.retire_latency_cycles = is_usual ? ModelSettings().retire_latency_cycles : latency_->value(),
         .issue_cycles = is_usual ? ModelSettings().issue_cycles : issue_->value(),
         .shader_cost = shader_cost_->value(),
         .hurt_share = share_->value() / 100.0,
         .hurt_cycles = floor_->value(),
         .banks = static_cast<std::uint32_t>(banks_->value()),
         .takes_calibration = is_usual});
    document_.setGpu(gpu_->currentIndex() == 0 ? nullptr : &knownGpus()[gpu_->currentIndex() - 1]);
    accept();
  }

  Document& document_;
  QFormLayout* form_;
  QComboBox* gpu_ = new QComboBox;
  QSpinBox* banks_;
  QSpinBox* latency_;
  QSpinBox* issue_;
  QSpinBox* shader_cost_;
  QSpinBox* share_;
  QSpinBox* floor_;
};

}  // namespace

void showModelDialog(Document& document, QWidget* parent) { (new ModelDialog(document, parent))->open(); }

}  // namespace rollscope::ui
