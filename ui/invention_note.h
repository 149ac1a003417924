#pragma once

#include <QLabel>

#include "document/document.h"

namespace restage {

/// Says how much of a turn or an orbit the photo never saw, and which engines can draw it. Otherwise it is
/// hidden.
class InventionNote : public QLabel {
  Q_OBJECT

 public:
  explicit InventionNote(const Document& document);

 private:
  void measure();
  void showShare(double share);

  const Document& document_;
  Edit measured_;
  Lane lane_;
};

}  // namespace restage
