#include "ui/engine_form.h"

#include <QAction>
#include <QFormLayout>

#include "ui/dialogs.h"
#include "ui/download_dialog.h"
#include "ui/theme.h"

namespace restage {
namespace {

/// At its least value it shows `open`, if that is given.
QSpinBox* makeWhole(const QString& name, int least, int most, const QString& open = {}) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(least, most);
  box->setSpecialValueText(open);
  box->setValue(least);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setAlignment(Qt::AlignRight);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  return box;
}

}  // namespace

EngineForm::EngineForm(Document& document)
    : document_(document),
      description_(paragraph()),
      seed_(makeWhole("seed", -1, std::numeric_limits<int>::max(), tr("new"))),
      steps_(makeWhole("steps", 0, 1000, tr("usual"))),
      count_(makeWhole("count", 1, 8)) {
  engine_->setObjectName("engine");
  engine_->addItems({"auto", "draft"});
  for (const Engine& engine : engines()) engine_->addItem(QString::fromStdString(engine.name));
  description_->setObjectName("needs");
  download_->setObjectName("download");
  prompt_->setObjectName("prompt");
  prompt_->setPlaceholderText(tr("Prompt: written from the edit"));
  prompt_->setMaxLength(longestPrompt / 4);

  auto* numbers = new QHBoxLayout;
  for (const auto& [label, box, share] :
       {std::tuple(tr("Seed"), seed_, 3), {tr("Steps"), steps_, 3}, {QString("×"), count_, 2}}) {
    numbers->addWidget(plainLabel(label));
    numbers->addWidget(box, share);
  }
  count_->setToolTip(tr("How many variations"));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  for (QWidget* widget : std::initializer_list<QWidget*>{engine_, description_, download_, prompt_})
    column->addWidget(widget);
  column->addLayout(numbers);
  fast_->setObjectName("fast");
  column->addWidget(fast_);
  column->addWidget(makeFileFields());

  connect(engine_, &QComboBox::currentIndexChanged, this, &EngineForm::describe);
  connect(&document.variations(), &Variations::downloaded, this, &EngineForm::describe);
  connect(download_, &QPushButton::clicked, this, [this] {
    offerDownload(*window(), picked()->model(), [this, engine = picked()](const QString& token) {
      document_.variations().download(*engine, token);
    });
  });
}

QWidget* EngineForm::makeFileFields() {
  auto* fields = new QWidget;
  auto* row = new QHBoxLayout(fields);
  row->setContentsMargins(0, 0, 0, 0);
  for (const auto& [field, name, title, mode] :
       {std::tuple(weights_, "weights", tr("Own weights"), QFileDialog::Directory),
        {lora_, "lora", tr("Own LoRA"), QFileDialog::ExistingFile}}) {
    field->setObjectName(name);
    field->setPlaceholderText(title);
    connect(field->addAction(icon("open"), QLineEdit::TrailingPosition), &QAction::triggered, this,
            [this, field, title, mode] {
              QFileDialog* dialog = makeFileDialog(*window(), title, field->text());
              dialog->setFileMode(mode);
              connect(dialog, &QFileDialog::fileSelected, field, &QLineEdit::setText);
              dialog->open();
            });
    row->addWidget(field);
  }
  return fields;
}

EngineSettings EngineForm::settings() const {
  EngineSettings settings{.engine = engine_->currentText().toStdString()};
  if (settings.engine == "draft") return settings;
  if (!weights_->text().isEmpty()) settings.weights = pathOf(weights_->text());
  if (!lora_->text().isEmpty()) settings.lora = pathOf(lora_->text());
  if (!prompt_->text().isEmpty()) settings.prompt = prompt_->text().toStdString();
  settings.fast = fast_->isChecked();
  if (seed_->value() >= 0) settings.seed = seed_->value();
  if (steps_->value() > 0) settings.steps = steps_->value();
  return settings;
}

void EngineForm::recall(const EngineSettings& settings) {
  engine_->setCurrentText(QString::fromStdString(settings.engine));
  weights_->setText(QFile::decodeName(settings.weights.value_or("").c_str()));
  lora_->setText(QFile::decodeName(settings.lora.value_or("").c_str()));
  prompt_->setText(QString::fromStdString(settings.prompt.value_or("")));
  seed_->setValue(static_cast<int>(*settings.seed));
  steps_->setValue(*settings.steps);
  fast_->setChecked(settings.fast);
}

const Engine* EngineForm::picked() const {
  const auto found = std::ranges::find(engines(), engine_->currentText().toStdString(), &Engine::name);
  return found == engines().end() ? nullptr : &*found;
}

void EngineForm::describe() {
  const Engine* engine = picked();
  const ModelStore store;
  download_->setVisible(engine && !(engine->isInstalled(store) && engine->isAccepted(store)));
  if (!engine) {
    description_->setText(
        engine_->currentText() == "auto"
            ? tr("The best installed engine for the edit and this machine, or else the draft. It says which.")
            : tr("Geometry and the photo's own pixels. Always on screen, on any CPU."));
    return;
  }
  if (engine->builtIn())
    return description_->setText(tr("%1. Needs %2.").arg(engine->summary.c_str(), engine->needs.c_str()));
  download_->setText(tr("Download %1…").arg(sizeOf(engine->model())));
  description_->setText(
      tr("%1. Needs %2. Licence: %3.%4")
          .arg(engine->summary.c_str(), engine->needs.c_str(), engine->model().licence.c_str(),
               engine->model().untried
                   ? tr(" It matches its reference code, but has not been run on its trained weights.")
                   : QString()));
}

}  // namespace restage
