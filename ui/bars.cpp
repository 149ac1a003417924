#include "ui/bars.h"

#include <QToolButton>
#include <QVBoxLayout>

#include "ui/object_list.h"
#include "ui/pose_form.h"
#include "ui/theme.h"

namespace restage {
namespace {

constexpr int panelWidth = 248;

QToolBar* makeBar(const QString& name, int iconSide) {
  auto* bar = new QToolBar;
  bar->setObjectName(name);
  bar->setMovable(false);
  bar->setIconSize({iconSide, iconSide});
  return bar;
}

QToolButton* addButton(QToolBar& bar, QAction* action, Qt::ToolButtonStyle style) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setToolButtonStyle(style);
  button->setIconSize(bar.iconSize());
  bar.addWidget(button);
  return button;
}

/// Shows the original for as long as it is held, as the key does.
void addCompareButton(QToolBar& bar, Canvas& canvas) {
  auto* action = new QAction(icon("compare"), QObject::tr("Original"), &bar);
  action->setToolTip(QObject::tr("Hold to see the original (\\)"));
  QToolButton* button = addButton(bar, action, Qt::ToolButtonTextBesideIcon);
  button->setObjectName("compare");
  action->setEnabled(false);
  QObject::connect(&canvas.display(), &Display::rendered, action, [action] { action->setEnabled(true); });
  QObject::connect(button, &QToolButton::pressed, &canvas, [&canvas] { canvas.showOriginal(true); });
  QObject::connect(button, &QToolButton::released, &canvas, [&canvas] { canvas.showOriginal(false); });
}

void addZoomReadout(QToolBar& bar, const Canvas& canvas) {
  QLabel* zoom = plainLabel({}, "quiet");
  zoom->setAlignment(Qt::AlignCenter);
  zoom->setFixedWidth(zoom->fontMetrics().horizontalAdvance("  3200 %  "));
  bar.addWidget(zoom);
  QObject::connect(&canvas, &Canvas::changed, zoom, [zoom, &canvas] {
    zoom->setText(canvas.isVisible() ? QObject::tr("%1 %").arg(qRound(100 * canvas.view().zoom()))
                                     : QString());
  });
}

}  // namespace

QToolBar* makeTopBar(const Commands& commands, Toolbox& toolbox, Canvas& canvas) {
  QToolBar* bar = makeBar("top", 20);
  bar->addAction(commands.named("open"));
  bar->addSeparator();
  bar->addActions({commands.named("undo"), commands.named("redo")});
  QAction* size = bar->addWidget(toolbox.makeSizeControl());
  size->setVisible(false);
  QObject::connect(&toolbox, &Toolbox::brushChanged, size,
                   [size, &toolbox] { size->setVisible(toolbox.brushing()); });

  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(gap);
  addCompareButton(*bar, canvas);
  commands.named("showRegion")->setIcon(icon("region"));
  addButton(*bar, commands.named("showRegion"), Qt::ToolButtonTextBesideIcon);
  bar->addSeparator();
  addZoomReadout(*bar, canvas);
  bar->addAction(commands.named("fit"));
  commands.named("actualSize")->setIconText("1:1");
  addButton(*bar, commands.named("actualSize"), Qt::ToolButtonTextOnly);
  bar->addSeparator();
  addButton(*bar, commands.named("export"), Qt::ToolButtonTextOnly)->setObjectName("primary");
  return bar;
}

QToolBar* makeToolBar(const Toolbox& toolbox) {
  QToolBar* bar = makeBar("tools", 24);
  bar->addActions(toolbox.actions());
  return bar;
}

QWidget* makeObjectPanel(const Commands& commands, Document& document, Canvas& canvas) {
  QToolBar* buttons = makeBar("arrange", 20);
  for (const char* name : {"forward", "backward", "duplicate", "put-back", "remove"}) {
    buttons->addAction(commands.named(name));
  }
  auto* pose = new PoseForm(document);
  QObject::connect(pose, &PoseForm::entered, &canvas, qOverload<>(&QWidget::setFocus));

  auto* panel = new QWidget;
  panel->setObjectName("panel");
  panel->setFixedWidth(panelWidth);
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(14, 12, 12, 14);
  column->addWidget(plainLabel(QObject::tr("Objects"), "heading"));
  column->addWidget(new ObjectList(document), 1);
  column->addWidget(buttons, 0, Qt::AlignHCenter);
  column->addSpacing(8);
  column->addWidget(plainLabel(QObject::tr("Moved by"), "heading"));
  column->addWidget(pose);
  return panel;
}

}  // namespace restage
