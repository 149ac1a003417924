#include <gtest/gtest.h>

#include "core/threads.h"

int main(int argc, char** argv) {
  restage::keepFreedMemory();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
