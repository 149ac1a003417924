#pragma once

#include "viewport/tools/handles.h"
#include "viewport/tools/select_tool.h"

namespace restage {

/// Shows each object as a box on the floor, with handles on the current one. Off the boxes it selects as the
/// select tool does, so one click gives a box.
class BoxTool : public Tool {
 public:
  /// `options` must outlive the tool, which clears `stacking` once it has been used.
  BoxTool(Document& document, BoxOptions& options)
      : document_(document), options_(options), select_(document) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  bool abandon() override { return std::exchange(options_.stacking, false); }
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer& pointer) const override;
  Appearance look() const override { return {.original = options_.fitting}; }
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;
  std::optional<Sketch> sketch(const std::optional<Pointer>& pointer, double unit) const override;

  /// Those of the current object.
  std::vector<Handle> handles(double unit) const;

 private:
  /// As shown or, while fitting, as the photo has it.
  Composition composition() const;
  Preview scene() const;
  std::optional<int> objectAt(const Pointer& pointer) const;
  /// Where on the top of which object the selection would be set.
  std::optional<std::pair<int, Vec3>> spotAt(const Pointer& pointer) const;

  Document& document_;
  BoxOptions& options_;
  SelectTool select_;
};

}  // namespace restage
