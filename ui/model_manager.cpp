#include "ui/model_manager.h"

#include <QHeaderView>
#include <QVBoxLayout>

#include "core/files.h"
#include "ui/dialogs.h"
#include "ui/download_dialog.h"
#include "ui/theme.h"

namespace restage {

ModelManager::ModelManager(QWidget& window) : QDialog(&window), needs_(paragraph()), news_(paragraph()) {
  setWindowTitle(tr("Models"));
  needs_->setObjectName("quiet");
  news_->setObjectName("news");
  list_->setHeaderLabels({tr("Name"), tr("For"), tr("Size"), tr("Licence"), tr("State")});
  list_->setRootIsDecorated(false);
  list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  for (const Model& model : knownModels())
    new QTreeWidgetItem(list_, {model.name.c_str(), model.purpose.c_str(), inBytes(model.bytes()).c_str(),
                                model.licence.c_str()});
  list_->setCurrentItem(list_->topLevelItem(0));
  bar_->setTextVisible(false);
  auto* row = new QHBoxLayout;
  const auto add = [&](const char* name, const QString& text, const std::function<void()>& act) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row->addWidget(button);
    return button;
  };
  get_ = add("get", {}, [this] {
    offerDownload(*this, picked(), [this, model = picked()](const QString& token) {
      start(tr("Starting the download"), [model, token](const Job& job) {
        install(model, token.toStdString(), job);
        return tr("%1 is installed.").arg(model.name.c_str());
      });
    });
  });
  pause_ = add("pause", tr("Pause"), [this] {
    lane_.cancel();
    news_->setText(tr("Paused. What has arrived is kept."));
    describe();
  });
  verify_ = add("verify", tr("Check"), [this] {
    start(tr("Checking"), [model = picked()](const Job& job) {
      return (ModelStore().verify(model, job) ? tr("%1 is sound.")
                                              : tr("%1 is damaged. Repair fetches the faulty files again."))
          .arg(model.name.c_str());
    });
  });
  import_ = add("import", tr("Import Folder…"), [this] { chooseFolder(); });
  delete_ = add("delete", tr("Delete…"), [this] { confirmDelete(); });
  row->addStretch();
  add("close", tr("Close"), [this] { hide(); });
  auto* column = new QVBoxLayout(this);
  for (QWidget* widget : std::initializer_list<QWidget*>{list_, needs_, news_, bar_})
    column->addWidget(widget);
  column->addLayout(row);
  resize(720, 440);
  connect(list_, &QTreeWidget::currentItemChanged, this, &ModelManager::describe);
  connect(&lane_, &Lane::progressed, this, [this] {
    if (!lane_.busy()) return;
    news_->setText(lane_.progress()->activity);
    bar_->setValue(qRound(100 * std::max(0.0, lane_.progress()->fraction)));
  });
}

void ModelManager::showEvent(QShowEvent* event) {
  describe();
  QDialog::showEvent(event);
}

const Model& ModelManager::picked() const {
  return knownModels()[list_->currentIndex().row()];
}

void ModelManager::describe() {
  const ModelStore store;
  const std::array states{tr("not here"), tr("part downloaded"), tr("installed")};
  for (int row = 0; const Model& model : knownModels())
    list_->topLevelItem(row++)->setText(4, states[static_cast<size_t>(store.state(model))]);
  const ModelState state = store.state(picked());
  needs_->setText(tr("From %1. %2").arg(picked().repository.c_str(), needsOf(picked())));
  get_->setText(std::array{tr("Download…"), tr("Resume…"), tr("Repair…")}[static_cast<size_t>(state)]);
  for (QPushButton* button : {get_, import_}) button->setEnabled(!lane_.busy());
  verify_->setEnabled(!lane_.busy() && state == ModelState::installed);
  delete_->setEnabled(!lane_.busy() && state != ModelState::absent);
  pause_->setEnabled(lane_.busy());
  bar_->setVisible(lane_.busy());
}

void ModelManager::chooseFolder() {
  QFileDialog* dialog =
      makeFileDialog(*this, tr("The Folder of %1").arg(picked().repository.c_str()), QDir::homePath());
  dialog->setFileMode(QFileDialog::Directory);
  connect(dialog, &QFileDialog::fileSelected, this, [this, model = picked()](const QString& folder) {
    start(tr("Importing"), [model, folder](const Job& job) {
      ModelStore().import(model, pathOf(folder), job);
      return tr("%1 is installed.").arg(model.name.c_str());
    });
  });
  dialog->open();
}

void ModelManager::confirmDelete() {
  QMessageBox* box =
      makeQuestion(*this, tr("Delete the Model?"),
                   tr("%1 will be deleted from the Hugging Face cache, which other programs share.")
                       .arg(picked().repository.c_str()));
  connect(box->addButton(tr("Delete"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
          [this, model = picked()] {
            start(tr("Deleting"), [model](const Job& job) {
              ModelStore().remove(model, job);
              return tr("%1 is deleted.").arg(model.name.c_str());
            });
          });
  box->setDefaultButton(box->addButton(QMessageBox::Cancel));
  box->open();
}

void ModelManager::start(const QString& activity, const std::function<QString(const Job&)>& work) {
  const auto end = [this](const QString& line) {
    news_->setText(line);
    describe();
    Q_EMIT changed();
  };
  news_->setText(activity);
  bar_->setValue(0);
  lane_.start(activity, work, end, end);
  describe();
}

}  // namespace restage
