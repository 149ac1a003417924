#include "ui/repair_panel.h"

#include <QCheckBox>
#include <QScrollArea>
#include <QToolButton>

#include "document/repair.h"
#include "ui/forms.h"
#include "ui/theme.h"

namespace restage {
namespace {

QCheckBox* makeTreatmentSwitch(Document& document, const QString& name, const QString& text,
                               const QString& tip, bool Treatment::* part) {
  auto* box = new QCheckBox(text);
  box->setObjectName(name);
  box->setToolTip(tip);
  box->setFocusPolicy(Qt::TabFocus);
  box->setEnabled(false);
  QObject::connect(box, &QCheckBox::clicked, &document, [&document, text, part](bool on) {
    treat(document, text, [&](Treatment& treatment) { treatment.*part = on; });
  });
  QObject::connect(&document, &Document::changed, box, [&document, box, part] {
    const Object* object = document.shown().current();
    box->setEnabled(object != nullptr);
    box->setChecked(object && object->treatment.*part);
  });
  return box;
}

QLayout* makeButtons(const QList<QAction*>& actions) {
  auto* grid = new QGridLayout;
  grid->setSpacing(4);
  for (int place = 0; QAction* action : actions) {
    auto* button = new QToolButton;
    button->setObjectName("wide");
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextOnly);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid->addWidget(button, place / 2, place % 2);
    ++place;
  }
  return grid;
}

}  // namespace

QWidget* makeRepairPanel(const Commands& commands, const Toolbox& toolbox, Document& document,
                         Canvas& canvas) {
  auto* panel = new QWidget;
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(0, 8, 0, 0);
  NumberForm* form = makeTreatmentForm(document);
  QObject::connect(form, &NumberForm::entered, &canvas, qOverload<>(&QWidget::setFocus));
  column->addWidget(form);
  column->addWidget(makeTreatmentSwitch(document, "keepsColour", QObject::tr("Keep product colour"),
                                        QObject::tr("No estimate tints it, and no engine redraws it"),
                                        &Treatment::keepsColour));
  column->addWidget(makeTreatmentSwitch(document, "seeThrough", QObject::tr("See-through"),
                                        QObject::tr("It is glass: what lies behind it shows"),
                                        &Treatment::seeThrough));
  column->addSpacing(8);
  column->addWidget(plainLabel(QObject::tr("The ground"), "heading"));
  column->addLayout(makeButtons(toolbox.repairTools() + QList{commands.named("cleanPlate")}));
  column->addStretch();

  auto* scroller = new QScrollArea;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroller->setWidgetResizable(true);
  scroller->setWidget(panel);
  return scroller;
}

}  // namespace restage
