#pragma once

#include <QDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTreeWidget>

#include "document/lane.h"
#include "pipeline/models/store.h"

namespace restage {

/// Lists the models, and downloads, checks, imports and deletes them. Its work goes on while it is closed.
class ModelManager : public QDialog {
  Q_OBJECT

 public:
  explicit ModelManager(QWidget& window);

 Q_SIGNALS:
  /// What is installed may differ.
  void changed();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  const Model& picked() const;
  void describe();
  void chooseFolder();
  void confirmDelete();
  /// `work` gives one line on how it went.
  void start(const QString& activity, const std::function<QString(const Job&)>& work);

  QTreeWidget* list_ = new QTreeWidget;
  QLabel* needs_;
  QLabel* news_;
  QProgressBar* bar_ = new QProgressBar;
  QPushButton *get_, *pause_, *verify_, *import_, *delete_;
  Lane lane_{this};
};

}  // namespace restage
