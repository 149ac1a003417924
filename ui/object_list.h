#pragma once

#include <QListWidget>

#include "document/document.h"

namespace restage {

/// The objects, frontmost first. Selecting here selects on the canvas; the eye removes and restores.
class ObjectList : public QListWidget {
  Q_OBJECT

 public:
  explicit ObjectList(Document& document);

 private:
  void showObjects();
  void showObject(const Object& object, QListWidgetItem& row) const;
  QString stateOf(const Object& object) const;
  void selectRows();

  Document& document_;
  bool showing_ = false;  ///< Rows are being changed from the document, not by the artist.
};

}  // namespace restage
