#include "ui/toolbox.h"

#include <QHBoxLayout>
#include <algorithm>

#include "ui/action.h"
#include "ui/theme.h"
#include "viewport/tools/brush_tool.h"
#include "viewport/tools/move_tool.h"
#include "viewport/tools/select_tool.h"

namespace restage {
namespace {

constexpr int smallestBrush = 2;
constexpr int largestBrush = 300;
constexpr double brushStep = 1.25;

}  // namespace

Toolbox::Toolbox(Document& document, Canvas& canvas) : canvas_(canvas) {
  const auto brush = [&](BrushTool::Kind kind) -> Tool& {
    return keep(std::make_unique<BrushTool>(document, kind, diameter_));
  };
  QAction* select = add("select", tr("Select"), Qt::Key_W, keep(std::make_unique<SelectTool>(document)));
  add("move", tr("Move"), Qt::Key_V, keep(std::make_unique<MoveTool>(document)));
  add("brush", tr("Mask Brush"), Qt::Key_B, brush(BrushTool::Kind::mask));
  add("eraser", tr("Mask Eraser"), Qt::Key_E, brush(BrushTool::Kind::maskEraser));
  add("region", tr("Region Brush"), Qt::Key_R, brush(BrushTool::Kind::region));
  add("hand", tr("Hand"), Qt::Key_H, canvas.panTool());
  select->trigger();
  connect(&document, &Document::opened, select, &QAction::trigger);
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
  connect(this, &Toolbox::brushChanged, control, [this, slider, value] {
    slider->setValue(diameter_);
    value->setNum(diameter_);
  });
  return control;
}

void Toolbox::resizeBrush(int steps) {
  const int scaled = qRound(diameter_ * std::pow(brushStep, steps));
  setDiameter(scaled == diameter_ ? diameter_ + steps : scaled);
}

QAction* Toolbox::add(const QString& name, const QString& text, Qt::Key key, Tool& tool) {
  QAction* action = makeAction(&choices_, name, text, {key}, [this, &tool] {
    canvas_.setTool(tool);
    brushing_ = dynamic_cast<BrushTool*>(&tool) != nullptr;
    Q_EMIT brushChanged();
  });
  action->setCheckable(true);
  return action;
}

Tool& Toolbox::keep(std::unique_ptr<Tool> tool) {
  return *tools_.emplace_back(std::move(tool));
}

void Toolbox::setDiameter(int diameter) {
  diameter_ = std::clamp(diameter, smallestBrush, largestBrush);
  canvas_.update();
  Q_EMIT brushChanged();
}

}  // namespace restage
