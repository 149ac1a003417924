#pragma once

#include <gtest/gtest.h>

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>

#include "ui/theme.h"

namespace restage {

/// Gives a test program its QApplication. Its windows are drawn off screen, so that tests which run side by
/// side cannot take the focus from one another.
class ApplicationEnvironment : public testing::Environment {
 public:
  void SetUp() override {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", settings_.path().toLocal8Bit());
    application_ = std::make_unique<QApplication>(argc_, argv_.data());
    applyTheme();
  }
  void TearDown() override { application_.reset(); }

 private:
  QTemporaryDir settings_;
  int argc_ = 1;
  std::string name_ = "restage_tests";
  std::array<char*, 2> argv_{name_.data(), nullptr};
  std::unique_ptr<QApplication> application_;
};

inline const testing::Environment* const applicationEnvironment =
    testing::AddGlobalTestEnvironment(new ApplicationEnvironment);

/// Runs the event loop until `condition` holds. The limit only ends a test that would hang.
template <class Condition>
[[nodiscard]] bool eventually(Condition condition) {
  constexpr int limitMilliseconds = 900'000;
  return QTest::qWaitFor(condition, limitMilliseconds);
}

}  // namespace restage
