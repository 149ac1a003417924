#include "viewport/tools/pan_tool.h"

#include <QObject>

namespace restage {
namespace {

class Pan : public Gesture {
 public:
  Pan(CanvasView& view, const cv::Point2d& grabbed) : view_(view), grabbed_(grabbed) {}

  void move(const Pointer& pointer) override {
    view_.pan((view_.toPhoto(pointer.screen) - grabbed_) * view_.zoom());
  }
  void adjust(Appearance& look) const override { look.moving = true; }

 private:
  CanvasView& view_;
  cv::Point2d grabbed_;
};

}  // namespace

std::unique_ptr<Gesture> PanTool::press(const Pointer& pointer) {
  return std::make_unique<Pan>(view_, view_.toPhoto(pointer.screen));
}

QString PanTool::hint() const {
  return QObject::tr("Drag to pan  ·  The wheel zooms  ·  Ctrl+0 fits  ·  Ctrl+1 is 100 %");
}

}  // namespace restage
