#include "ui/number_form.h"

#include <QKeyEvent>
#include <QPushButton>

#include "ui/theme.h"

namespace restage {

NumberForm::NumberForm(Document& document) : document_(document) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(10);
  connect(&document, &Document::changed, this, &NumberForm::showValues);
}

QWidget* NumberForm::addGroup(const QString& heading) {
  auto* widget = new QWidget;
  group_ = new QGridLayout(widget);
  group_->setContentsMargins(0, 0, 0, 0);
  group_->setSpacing(5);
  for (const int column : {0, 2})
    group_->setColumnMinimumWidth(column, fontMetrics().horizontalAdvance("Height"));
  for (const int column : {1, 3}) group_->setColumnStretch(column, 1);
  group_->addWidget(plainLabel(heading, "heading"), 0, 0, 1, 4);
  cells_ = 0;
  layout()->addWidget(widget);
  return widget;
}

void NumberForm::add(Field field) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(field.name);
  box->setDecimals(field.decimals);
  box->setRange(field.least, field.most);
  box->setSingleStep(std::pow(10, 1 - std::max(1, field.decimals)));
  box->setSuffix(field.unit);
  box->setToolTip(field.tip);
  box->setAlignment(Qt::AlignRight);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setKeyboardTracking(false);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  box->setEnabled(false);
  QLabel* label = plainLabel(field.label);
  label->setBuddy(box);
  label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  group_->addWidget(label, 1 + cells_ / 2, 2 * (cells_ % 2));
  group_->addWidget(box, 1 + cells_ / 2, 2 * (cells_ % 2) + 1);
  ++cells_;
  connect(box, &QDoubleSpinBox::valueChanged, this, [this, get = field.get, set = field.set](double value) {
    if (document_.hasPhoto() && get()) set(value);
    // The document may have held the value back.
    showValues();
  });
  fields_.emplace_back(box, std::move(field));
}

void NumberForm::addButton(QAction* action) {
  auto* button = new QPushButton(action->text());
  button->setFocusPolicy(Qt::TabFocus);
  connect(button, &QPushButton::clicked, action, &QAction::trigger);
  layout()->addWidget(button);
}

void NumberForm::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    Q_EMIT entered();
  } else {
    QWidget::keyPressEvent(event);
  }
}

void NumberForm::showValues() {
  if (!isVisible() || !document_.hasPhoto()) return;
  for (const auto& [box, field] : fields_) {
    const std::optional<double> known = field.get();
    box->setEnabled(known.has_value());
    const double value = std::clamp(known.value_or(0), field.least, field.most);
    // Setting the same value again would wipe what is being typed.
    if (box->textFromValue(value) == box->textFromValue(box->value())) continue;
    const QSignalBlocker quiet(box);
    box->setValue(value);
  }
}

}  // namespace restage
