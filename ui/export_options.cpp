#include "ui/export_options.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>

#include "pipeline/delivery.h"

namespace restage {
namespace {

class ExportDialog : public QDialog {
 public:
  explicit ExportDialog(QWidget& window) : QDialog(&window) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(QObject::tr("Export with a Preset"));
    presets_->setObjectName("preset");
    for (const auto& [name, title] : {std::pair("original", QObject::tr("As the original")),
                                      {"web", QObject::tr("Web")},
                                      {"listing", QObject::tr("Listing")}})
      presets_->addItem(title, name);
    presets_->setPlaceholderText(QObject::tr("As last time"));
    longest_->setRange(0, 65'535);
    longest_->setSpecialValueText(QObject::tr("full size"));
    longest_->setSuffix(QObject::tr(" px"));
    quality_->setRange(0, 100);
    quality_->setSpecialValueText(QObject::tr("highest"));
    for (QSpinBox* box : {longest_, quality_}) box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    label_->setPlaceholderText(QObject::tr("none"));
    label_->setMaxLength(longestLabel / 4);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(QObject::tr("Export…"), QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* form = new QFormLayout(this);
    form->addRow(QObject::tr("Preset"), presets_);
    form->addRow(QObject::tr("Longer side"), longest_);
    form->addRow(QObject::tr("Quality"), quality_);
    form->addRow(QObject::tr("Visible label"), label_);
    form->addRow({}, srgb_);
    form->addRow({}, place_);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(presets_, &QComboBox::currentIndexChanged, this,
            [this] { take(exportPresets().at(presets_->currentData().toString().toStdString())); });
    const QSettings last;
    presets_->setCurrentIndex(1);
    if (!last.contains("export/longest")) return;
    const QSignalBlocker quiet(presets_);
    presets_->setCurrentIndex(-1);
    take({last.value("export/longest").toInt(), last.value("export/srgb").toBool(),
          last.value("export/quality").toInt(), last.value("export/label").toString().toStdString()});
  }

  /// The position is never kept unasked, so that choice is not remembered.
  ExportOptions remembered() const {
    QSettings last;
    last.setValue("export/longest", longest_->value());
    last.setValue("export/srgb", srgb_->isChecked());
    last.setValue("export/quality", quality_->value());
    last.setValue("export/label", label_->text());
    const auto given = [](const QSpinBox* box) {
      return box->value() > 0 ? std::optional(box->value()) : std::nullopt;
    };
    return {given(longest_), srgb_->isChecked(), given(quality_), label_->text().trimmed().toStdString(),
            place_->isChecked()};
  }

 private:
  void take(const ExportOptions& options) {
    longest_->setValue(options.longest.value_or(0));
    quality_->setValue(options.quality.value_or(0));
    srgb_->setChecked(options.srgb);
    label_->setText(QString::fromStdString(options.label));
  }

  QComboBox* presets_ = new QComboBox;
  QSpinBox* longest_ = new QSpinBox;
  QSpinBox* quality_ = new QSpinBox;
  QLineEdit* label_ = new QLineEdit;
  QCheckBox* srgb_ = new QCheckBox(QObject::tr("Convert to sRGB"));
  QCheckBox* place_ = new QCheckBox(QObject::tr("Keep the GPS position"));
};

}  // namespace

void askExportOptions(QWidget& window, const std::function<void(const ExportOptions&)>& chosen) {
  auto* dialog = new ExportDialog(window);
  QObject::connect(dialog, &QDialog::accepted, &window, [&window, dialog, chosen] {
    QMetaObject::invokeMethod(
        &window, [chosen, options = dialog->remembered()] { chosen(options); }, Qt::QueuedConnection);
  });
  dialog->open();
}

}  // namespace restage
