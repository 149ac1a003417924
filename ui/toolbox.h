#pragma once

#include <QActionGroup>
#include <QSlider>

#include "viewport/canvas.h"
#include "viewport/tools/camera_tool.h"
#include "viewport/tools/handles.h"

namespace restage {

/// The canvas's tools, each with the action that chooses it, and their options.
class Toolbox : public QObject {
  Q_OBJECT

 public:
  /// Tools of one family share their options and their form.
  enum class Family { mask, brush, box, floor, camera, repair };

  Toolbox(Document& document, Canvas& canvas);

  QList<QAction*> actions() const { return choices_.actions(); }
  /// Those of them that only the repair panel shows.
  const QList<QAction*>& repairTools() const { return repairTools_; }
  Family family() const { return family_; }
  /// Whether the tool is one in which the camera can be moved.
  bool inThreeD() const { return family_ == Family::box || family_ == Family::camera; }
  CameraTool& camera(CameraTool::Motion motion) { return cameras_[static_cast<size_t>(motion)]; }
  /// Looking round, and changing the picture.
  QList<QAction*> cameraModes() const { return modes_.actions(); }

  /// Takes up the box tool, unless it is in hand, and sets one of its options.
  void setBoxOption(bool BoxOptions::* option, bool on);
  void chooseBoxTool();

  QWidget* makeSizeControl();
  /// Larger by `steps`, or smaller if negative.
  void resizeBrush(int steps);

 Q_SIGNALS:
  /// The tool or the brush's size differs.
  void changed();

 private:
  QAction* add(const QString& name, const QString& text, QKeyCombination key, Family family, Tool& tool);
  void addRepairTools();
  void addMode(const QString& name, const QString& text, const QString& tip, bool changesPicture);
  Tool& keep(std::unique_ptr<Tool> tool);
  void setDiameter(int diameter);

  Document& document_;
  Canvas& canvas_;
  std::vector<std::unique_ptr<Tool>> tools_;
  QActionGroup choices_{this};
  QActionGroup modes_{this};
  QList<QAction*> repairTools_;
  QAction* box_ = nullptr;
  Family family_ = Family::mask;
  int diameter_ = 40;
  BoxOptions boxOptions_;
  bool changesPicture_ = true;
  std::array<CameraTool, 3> cameras_{CameraTool(document_, CameraTool::Motion::orbit, changesPicture_),
                                     CameraTool(document_, CameraTool::Motion::dolly, changesPicture_),
                                     CameraTool(document_, CameraTool::Motion::pan, changesPicture_)};
};

}  // namespace restage
