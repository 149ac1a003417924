#pragma once

#include "document/document.h"
#include "viewport/tool.h"

/// `diameter` is as in BrushTool.
namespace restage {

/// Paints one kind of the repairs' strokes. Alt, the right button and a pen's eraser erase.
class RepairBrush : public Tool {
 public:
  using Strokes = std::vector<Stroke> Repairs::*;

  /// `name` is that of its undo steps.
  RepairBrush(Document& document, Strokes strokes, QString name, QString hint, const int& diameter)
      : document_(document),
        strokes_(strokes),
        name_(std::move(name)),
        hint_(std::move(hint)),
        diameter_(diameter) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  QString hint() const override { return hint_; }
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::CrossCursor; }
  Appearance look() const override;
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  Document& document_;
  Strokes strokes_;
  QString name_;
  QString hint_;
  const int& diameter_;
};

/// Clones or heals. The first click names the source, and later strokes keep the first one's distance from
/// it.
class CloneTool : public Tool {
 public:
  CloneTool(Document& document, bool heals, const int& diameter)
      : document_(document), heals_(heals), diameter_(diameter) {}

  std::unique_ptr<Gesture> press(const Pointer& pointer) override;
  bool abandon() override { return std::exchange(source_, std::nullopt).has_value(); }
  QString hint() const override;
  Qt::CursorShape cursor(const Pointer&) const override { return Qt::CrossCursor; }
  void draw(Overlay& overlay, const std::optional<Pointer>& pointer) const override;

 private:
  Document& document_;
  bool heals_;
  const int& diameter_;
  std::optional<cv::Point2d> source_;
  std::optional<cv::Point2d> anchor_;
};

}  // namespace restage
