#pragma once

#include <QDialog>

#include "viewport/canvas.h"
#include "viewport/tools/select_tool.h"

namespace restage {

/// Shows another photo, in which the artist clicks the object to add. It is accepted once that has a matte.
class Picker : public QDialog {
  Q_OBJECT

 public:
  Picker(const Source& source, QWidget& parent);
  ~Picker() override;

  Document& document() { return document_; }
  Canvas& canvas() { return *canvas_; }

 private:
  Document document_;
  SelectTool select_{document_, SelectTool::Dragging::onlyMarks};
  Canvas* canvas_ = new Canvas(document_, this);
};

}  // namespace restage
