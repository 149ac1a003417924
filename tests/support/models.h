#pragma once

#include <gtest/gtest.h>

#include <QCoreApplication>

#include "pipeline/models/store.h"

namespace restage::test {

/// Makes the QCoreApplication that downloads need, unless the program has one.
inline void needApplication() {
  static int count = 0;
  if (!QCoreApplication::instance()) new QCoreApplication(count, nullptr);
}

/// Gets a trained model. Returns the reason if it cannot be had, and otherwise nothing.
inline std::string whyMissing(const std::string& model) {
  needApplication();
  try {
    ModelStore().get(modelNamed(model));
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace restage::test

#define SKIP_WITHOUT_MODEL(model) \
  if (const std::string why = restage::test::whyMissing(model); !why.empty()) GTEST_SKIP() << why
