#include "ui/toolbox.h"

#include <QHBoxLayout>
#include <algorithm>

#include "ui/action.h"
#include "ui/theme.h"
#include "viewport/tools/box_tool.h"
#include "viewport/tools/brush_tool.h"
#include "viewport/tools/draw_tool.h"
#include "viewport/tools/floor_tool.h"
#include "viewport/tools/move_tool.h"
#include "viewport/tools/repair_tools.h"
#include "viewport/tools/select_tool.h"

namespace restage {
namespace {

constexpr int smallestBrush = 2;
constexpr int largestBrush = 300;
constexpr double brushStep = 1.25;

}  // namespace

Toolbox::Toolbox(Document& document, Canvas& canvas) : document_(document), canvas_(canvas) {
  const auto brush = [&](BrushTool::Kind kind) -> Tool& {
    return keep(std::make_unique<BrushTool>(document, kind, diameter_));
  };
  addMode("lookRound", tr("Look Round"), tr("An orbit only looks round the boxes"), false);
  addMode("moveCamera", tr("Move Camera"), tr("An orbit changes the picture"), true);
  QAction* select =
      add("select", tr("Select"), Qt::Key_W, Family::mask, keep(std::make_unique<SelectTool>(document)));
  add("move", tr("Move"), Qt::Key_V, Family::mask, keep(std::make_unique<MoveTool>(document)));
  add("brush", tr("Mask Brush"), Qt::Key_B, Family::brush, brush(BrushTool::Kind::mask));
  add("eraser", tr("Mask Eraser"), Qt::Key_E, Family::brush, brush(BrushTool::Kind::maskEraser));
  add("region", tr("Region Brush"), Qt::Key_R, Family::brush, brush(BrushTool::Kind::region));
  box_ =
      add("box", tr("Box"), Qt::Key_X, Family::box, keep(std::make_unique<BoxTool>(document, boxOptions_)));
  add("draw", tr("Draw Box"), Qt::Key_D, Family::box,
      keep(std::make_unique<DrawTool>(document, [this] { chooseBoxTool(); })));
  add("floor", tr("Floor and Lens"), Qt::Key_F, Family::floor, keep(std::make_unique<FloorTool>(document)));
  add("camera", tr("Camera"), Qt::Key_C, Family::camera, camera(CameraTool::Motion::orbit));
  add("hand", tr("Hand"), Qt::Key_H, Family::mask, canvas.panTool());
  addRepairTools();
  select->trigger();
  connect(&document, &Document::opened, select, &QAction::trigger);
}

void Toolbox::addRepairTools() {
  const auto addBrush = [&](const QString& name, const QString& text, QKeyCombination key,
                            RepairBrush::Strokes strokes, const QString& hint) {
    add(name, text, key, Family::repair,
        keep(std::make_unique<RepairBrush>(document_, strokes, text, hint, diameter_)));
  };
  addBrush("oldShadow", tr("Old Shadow"), Qt::Key_O, &Repairs::shadow,
           tr("Paint over what is left of a shadow  ·  Alt or the right button marks what was no shadow  ·  "
              "[ ] size"));
  addBrush("fillFrom", tr("Fill from Here"), Qt::Key_G, &Repairs::sources,
           tr("Paint what the holes near by are to be filled from  ·  Alt or the right button erases  ·  [ ] "
              "size"));
  addBrush("neverFrom", tr("Never from Here"), Qt::SHIFT | Qt::Key_G, &Repairs::barred,
           tr("Paint what no hole may be filled from  ·  Alt or the right button erases  ·  [ ] size"));
  for (const auto& [name, text, key] :
       {std::tuple("clone", tr("Clone"), Qt::Key_K), {"heal", tr("Heal"), Qt::Key_J}}) {
    Tool& tool = keep(std::make_unique<CloneTool>(document_, key == Qt::Key_J, diameter_));
    add(name, text, key, Family::repair, tool);
    connect(&document_, &Document::opened, this, [&tool] { tool.abandon(); });
  }
}

void Toolbox::setBoxOption(bool BoxOptions::* option, bool on) {
  if (on) chooseBoxTool();
  canvas_.cancelGesture();
  boxOptions_.*option = on;
  canvas_.refresh();
}

void Toolbox::chooseBoxTool() {
  if (!box_->isChecked()) box_->trigger();
}

QWidget* Toolbox::makeSizeControl() {
  auto* control = new QWidget;
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setRange(smallestBrush, largestBrush);
  slider->setFixedWidth(130);
  slider->setFocusPolicy(Qt::TabFocus);
  slider->setAccessibleName(tr("Brush size"));
  QLabel* value = plainLabel({}, "quiet");
  auto* row = new QHBoxLayout(control);
  row->setContentsMargins(10, 0, 0, 0);
  row->addWidget(plainLabel(tr("Brush size"), "quiet"));
  row->addWidget(slider);
  row->addWidget(value);
  connect(slider, &QSlider::valueChanged, this, &Toolbox::setDiameter);
  connect(this, &Toolbox::changed, control, [this, slider, value] {
    slider->setValue(diameter_);
    value->setNum(diameter_);
  });
  return control;
}

void Toolbox::resizeBrush(int steps) {
  const int scaled = qRound(diameter_ * std::pow(brushStep, steps));
  setDiameter(scaled == diameter_ ? diameter_ + steps : scaled);
}

QAction* Toolbox::add(const QString& name, const QString& text, QKeyCombination key, Family family,
                      Tool& tool) {
  QAction* action = makeAction(&choices_, name, text, {key}, [this, family, &tool] {
    canvas_.cancelGesture();
    // Among boxes an orbit is most likely a look from another side, and anywhere else an edit.
    if (std::exchange(family_, family) != family || !inThreeD())
      cameraModes()[family == Family::box ? 0 : 1]->trigger();
    canvas_.setTool(tool, inThreeD() ? camera(CameraTool::Motion::orbit) : canvas_.panTool());
    Q_EMIT changed();
  });
  action->setCheckable(true);
  if (family == Family::repair) repairTools_ << action;
  return action;
}

void Toolbox::addMode(const QString& name, const QString& text, const QString& tip, bool changesPicture) {
  QAction* action = makeAction(&modes_, name, text, {}, [this, changesPicture] {
    changesPicture_ = changesPicture;
    if (changesPicture) document_.lookFrom(std::nullopt);
    document_.expectOrbit(changesPicture && inThreeD());
  });
  action->setToolTip(tip);
  action->setCheckable(true);
}

Tool& Toolbox::keep(std::unique_ptr<Tool> tool) {
  return *tools_.emplace_back(std::move(tool));
}

void Toolbox::setDiameter(int diameter) {
  diameter_ = std::clamp(diameter, smallestBrush, largestBrush);
  canvas_.update();
  Q_EMIT changed();
}

}  // namespace restage
