#pragma once

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

#include <QCheckBox>
#include "document/document.h"

namespace restage {

/// The engine picker, with what each engine needs and costs, its download, and its settings.
class EngineForm : public QWidget {
  Q_OBJECT

 public:
  explicit EngineForm(Document& document);

  EngineSettings settings() const;
  int count() const { return count_->value(); }
  /// Fills in the settings that a variation was made with.
  void recall(const EngineSettings& settings);

 protected:
  void showEvent(QShowEvent*) override { describe(); }

 private:
  const Engine* picked() const;
  QWidget* makeFileFields();
  void describe();

  Document& document_;
  QComboBox* engine_ = new QComboBox;
  QLabel* description_;
  QCheckBox* fast_ = new QCheckBox(tr("Fast, and a little less exact"));
  QPushButton* download_ = new QPushButton;
  QLineEdit* prompt_ = new QLineEdit;
  QLineEdit* weights_ = new QLineEdit;
  QLineEdit* lora_ = new QLineEdit;
  QSpinBox* seed_;
  QSpinBox* steps_;
  QSpinBox* count_;
};

}  // namespace restage
