#pragma once

#include <QDoubleSpinBox>
#include <QGridLayout>

#include "document/document.h"

namespace restage {

/// Numbers of the document that can be typed, in two columns.
class NumberForm : public QWidget {
  Q_OBJECT

 public:
  struct Field {
    QString name;  ///< The widget's object name.
    QString label;
    QString unit;
    int decimals = 1;
    double least = -99'999;
    double most = 99'999;
    /// Nothing disables the field. Called only while there is a photo.
    std::function<std::optional<double>()> get;
    std::function<void(double)> set;
    QString tip = {};
  };

  explicit NumberForm(Document& document);

  /// Starts a new row. What is added after it can be hidden with it, through the result.
  QWidget* addGroup(const QString& heading);
  void add(Field field);
  void addButton(QAction* action);

 Q_SIGNALS:
  /// Enter was pressed in a field.
  void entered();

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void showEvent(QShowEvent*) override { showValues(); }

 private:
  void showValues();

  Document& document_;
  QGridLayout* group_ = nullptr;
  int cells_ = 0;
  std::vector<std::pair<QDoubleSpinBox*, Field>> fields_;
};

}  // namespace restage
