#pragma once

#include <QComboBox>

#include "document/document.h"

namespace restage {

/// Names the arrangement on show, and switches to another.
class ArrangementPicker : public QComboBox {
  Q_OBJECT

 public:
  explicit ArrangementPicker(Document& document);
};

/// Asks for the current arrangement's new name, without blocking.
void askArrangementName(Document& document, QWidget& window);

}  // namespace restage
