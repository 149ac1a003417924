#pragma once

#include "document/document.h"
#include "viewport/tool.h"

namespace restage {

/// Orbits, dollies and pans. That either changes the picture or only looks round the boxes.
class CameraTool : public Tool {
 public:
  enum class Motion { orbit, dolly, pan };

  /// `changesPicture` must outlive the tool. An orbit pans with the right button, and dollies with Ctrl.
  CameraTool(Document& document, Motion motion, const bool& changesPicture)
      : document_(document), motion_(motion), changesPicture_(changesPicture) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  /// A drag that starts at once, and sets no pivot.
  std::unique_ptr<Gesture> grab(const Pointer& pointer) override;
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::OpenHandCursor; }
  std::optional<Sketch> sketch(const std::optional<Pointer>& pointer, double unit) const override;

 private:
  void setPivot(const Pointer& pointer);

  Document& document_;
  Motion motion_;
  const bool& changesPicture_;
};

}  // namespace restage
