#include "ui/bars.h"

#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/arrangement_bar.h"
#include "ui/forms.h"
#include "ui/invention_note.h"
#include "ui/object_list.h"
#include "ui/render_panel.h"
#include "ui/repair_panel.h"
#include "ui/theme.h"

namespace restage {
namespace {

constexpr int panelWidth = 284;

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

/// Shows `part` only with a tool of one of `families`.
template <class Part>
void showWith(const Toolbox& toolbox, const std::vector<Toolbox::Family>& families, Part* part) {
  const auto follow = [&toolbox, families, part] {
    part->setVisible(std::ranges::contains(families, toolbox.family()));
  };
  QObject::connect(&toolbox, &Toolbox::changed, part, follow);
  follow();
}

QWidget* makeBoxOptions(const Commands& commands) {
  QToolBar* bar = makeBar("options", 20);
  bar->setToolButtonStyle(Qt::ToolButtonTextOnly);
  for (const auto& group : {std::array{"find", "setFront", "setOnTop"}, {"snap", "tilting", "fitBox"}}) {
    bar->addSeparator();
    for (const char* name : group) bar->addAction(commands.named(name));
  }
  return bar;
}

QWidget* makeObjectPanel(const Commands& commands, const Toolbox& toolbox, Document& document,
                         Canvas& canvas) {
  QToolBar* buttons = makeBar("arrange", 20);
  for (const char* name : {"add", "forward", "backward", "duplicate", "put-back", "remove"}) {
    buttons->addAction(commands.named(name));
  }

  auto* panel = new QWidget;
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(0, 8, 0, 0);
  column->addWidget(new ObjectList(document), 1);
  column->addWidget(buttons, 0, Qt::AlignHCenter);
  column->addSpacing(8);
  const auto addForm = [&](NumberForm* form, const std::vector<Toolbox::Family>& families) {
    column->addWidget(form);
    showWith(toolbox, families, form);
    QObject::connect(form, &NumberForm::entered, &canvas, qOverload<>(&QWidget::setFocus));
    return form;
  };
  using enum Toolbox::Family;
  addForm(makePoseForm(document, *commands.named("tilting")), {mask, brush, box, repair});
  addForm(makeCameraForm(document), {camera});
  NumberForm* space = addForm(makeSpaceForm(document), {floor});
  for (const char* name : {"guides", "resetSpace"}) space->addButton(commands.named(name));
  return panel;
}

}  // namespace

QToolBar* makeTopBar(const Commands& commands, Toolbox& toolbox, Canvas& canvas) {
  QToolBar* bar = makeBar("top", 20);
  bar->addActions({commands.named("open"), commands.named("save")});
  bar->addSeparator();
  bar->addActions({commands.named("undo"), commands.named("redo")});
  showWith(toolbox, {Toolbox::Family::brush, Toolbox::Family::repair},
           bar->addWidget(toolbox.makeSizeControl()));
  showWith(toolbox, {Toolbox::Family::box}, bar->addWidget(makeBoxOptions(commands)));

  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(gap);
  addCompareButton(*bar, canvas);
  for (const auto& [name, picture, text] : {std::tuple("showRegion", "region", QObject::tr("Region")),
                                            {"showInvented", "invented", QObject::tr("Invented")}}) {
    commands.named(name)->setIcon(icon(picture));
    commands.named(name)->setIconText(text);
    addButton(*bar, commands.named(name), Qt::ToolButtonTextBesideIcon);
  }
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
  for (QAction* action : toolbox.actions()) {
    if (toolbox.repairTools().contains(action)) continue;
    if (action->objectName() == "box" || action->objectName() == "hand") bar->addSeparator();
    bar->addAction(action);
  }
  return bar;
}

QWidget* makeSidePanel(const Commands& commands, const Toolbox& toolbox, Document& document, Canvas& canvas) {
  QAction* apply = commands.named("apply");
  auto* rendering = new RenderPanel(document, *commands.named("render"), *apply);
  canvas.addAction(apply);
  rendering->findChild<QListWidget*>()->addAction(apply);
  auto* tabs = new QTabWidget;
  tabs->setFocusPolicy(Qt::TabFocus);
  tabs->tabBar()->setFocusPolicy(Qt::TabFocus);
  tabs->addTab(makeObjectPanel(commands, toolbox, document, canvas), QObject::tr("Objects"));
  tabs->addTab(rendering, QObject::tr("Engine"));
  tabs->addTab(makeRepairPanel(commands, toolbox, document, canvas), QObject::tr("Repair"));
  QObject::connect(rendering, &RenderPanel::wanted, tabs,
                   [tabs, rendering] { tabs->setCurrentWidget(rendering); });

  auto* panel = new QWidget;
  panel->setObjectName("panel");
  panel->setFixedWidth(panelWidth);
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(14, 6, 12, 14);
  QToolBar* arranging = makeBar("options", 18);
  arranging->addActions({commands.named("newArrangement"), commands.named("renameArrangement"),
                         commands.named("deleteArrangement")});
  auto* row = new QHBoxLayout;
  row->addWidget(new ArrangementPicker(document), 1);
  row->addWidget(arranging);
  column->addLayout(row);
  column->addWidget(tabs, 1);
  column->addWidget(new InventionNote(document));
  return panel;
}

}  // namespace restage
