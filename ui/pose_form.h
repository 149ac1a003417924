#pragma once

#include <QDoubleSpinBox>
#include <QFormLayout>

#include "document/document.h"

namespace restage {

/// The current object's pose as numbers that can be typed.
class PoseForm : public QWidget {
  Q_OBJECT

 public:
  explicit PoseForm(Document& document);

 Q_SIGNALS:
  /// Enter was pressed in a field.
  void entered();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QDoubleSpinBox* addField(const QString& name, const QString& label, const QString& unit,
                           void (*apply)(Pose&, double));
  void showPose();

  Document& document_;
  QFormLayout* form_;
  QDoubleSpinBox* across_;
  QDoubleSpinBox* down_;
  QDoubleSpinBox* size_;
};

}  // namespace restage
