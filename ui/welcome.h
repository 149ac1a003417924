#pragma once

#include <QWidget>

namespace restage {

/// The empty canvas: how to bring a photo in, and the sample to try.
class Welcome : public QWidget {
  Q_OBJECT

 public:
  Welcome();

 Q_SIGNALS:
  void openWanted();
  void sampleWanted();
};

}  // namespace restage
