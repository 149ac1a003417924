// Times SAM's encoder and DPT, for tools/time_networks.py to set beside transformers. Prints JSON.
//   network_benchmark SAM_FOLDER DPT_FOLDER

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <random>

#include "inference/dpt.h"
#include "inference/sam.h"

namespace restage::inference {
namespace {

/// The best of three runs of `network` on noise, in seconds.
double secondsOf(int side, const auto& network) {
  std::vector<uint8_t> rgb(size_t{3} * side * side);
  std::minstd_rand random(1);
  for (uint8_t& level : rgb) level = random() >> 8;
  double best = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    network(rgb);
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

void run(const std::vector<std::string>& folders) {
  const Sam sam(folders.at(0));
  const Dpt dpt(folders.at(1));
  std::cout << R"({"sam": )" << secondsOf(sam.side(), [&](const auto& rgb) { sam.encode(rgb); })
            << R"(, "dpt": )" << secondsOf(dpt.side(), [&](const auto& rgb) { dpt.disparity(rgb); }) << "}\n";
}

}  // namespace
}  // namespace restage::inference

int main(int argc, char** argv) try {
  restage::inference::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
