#include "ui/pose_form.h"

#include <QKeyEvent>

#include "document/arrange.h"

namespace restage {
namespace {

constexpr double farthest = 99'999;

void showValue(QDoubleSpinBox& field, double value) {
  // Setting the same value again would wipe what is being typed.
  if (field.textFromValue(value) == field.textFromValue(field.value())) return;
  const QSignalBlocker quiet(field);
  field.setValue(value);
}

}  // namespace

PoseForm::PoseForm(Document& document)
    : document_(document),
      form_(new QFormLayout(this)),
      across_(addField("across", tr("Right"), tr(" px"), [](Pose& pose, double x) { pose.by.x = x; })),
      down_(addField("down", tr("Down"), tr(" px"), [](Pose& pose, double y) { pose.by.y = y; })),
      size_(
          addField("size", tr("Size"), tr(" %"), [](Pose& pose, double size) { pose.scale = size / 100; })) {
  form_->setContentsMargins(0, 0, 0, 0);
  form_->setHorizontalSpacing(24);
  size_->setRange(100 * smallestScale, 100 * largestScale);
  size_->setToolTip(tr("Of its real size. Perspective comes on top."));
  connect(&document, &Document::changed, this, &PoseForm::showPose);
  showPose();
}

void PoseForm::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    Q_EMIT entered();
  } else {
    QWidget::keyPressEvent(event);
  }
}

QDoubleSpinBox* PoseForm::addField(const QString& name, const QString& label, const QString& unit,
                                   void (*apply)(Pose&, double)) {
  auto* field = new QDoubleSpinBox;
  field->setObjectName(name);
  field->setRange(-farthest, farthest);
  field->setDecimals(1);
  field->setSuffix(unit);
  field->setAlignment(Qt::AlignRight);
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field->setKeyboardTracking(false);
  form_->addRow(label, field);
  connect(field, &QDoubleSpinBox::valueChanged, this, [this, apply](double value) {
    const Object* object = document_.composition().current();
    if (!object) return;
    Pose pose = object->pose;
    apply(pose, value);
    setPose(document_, pose);
  });
  return field;
}

void PoseForm::showPose() {
  const Object* object = document_.shown().current();
  const Pose pose = object ? object->pose : Pose();
  showValue(*across_, pose.by.x);
  showValue(*down_, pose.by.y);
  showValue(*size_, 100 * pose.scale);
  setEnabled(object && !object->removed);
}

}  // namespace restage
