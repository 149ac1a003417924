// Times a diffusion pipeline on 512 by 512 pictures. It needs only libtorch; see standalone/CMakeLists.txt.
//   engine_benchmark CHECKPOINT REFERENCES STEPS GUIDANCE [auto|fp32|bf16|int8] [FIRST_STEP.safetensors]
//   [LORA] [--fast]

#include <sys/resource.h>

#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <utility>

#include "inference/device.h"
#include "inference/diffusion.h"

namespace restage::inference {
namespace {

using Clock = std::chrono::steady_clock;

/// Gives about as many tokens as a real one, which is all that a timing needs.
class WordCounter : public Tokenizer {
 public:
  std::vector<int64_t> encode(const Passage& passage) const override {
    const std::string text = passage.before + passage.words + passage.after, picture = "<|image_pad|>";
    std::vector<int64_t> ids;
    for (size_t at = 0; at < text.size(); ++at) {
      if (text.compare(at, picture.size(), picture) == 0) {
        ids.push_back(1);
      } else if (at % 5 == 0) {
        ids.push_back(3 + static_cast<unsigned char>(text[at]));
      }
    }
    return ids;
  }
  int64_t padding() const override { return 0; }
};

Picture noise(unsigned seed) {
  Picture picture{512, 512, std::vector<uint8_t>(size_t{512} * 512 * 3)};
  std::minstd_rand random(seed);
  for (uint8_t& level : picture.rgb) level = random() >> 8;
  return picture;
}

/// Prints the seconds in each phase, and those of the last step.
Result timed(Diffusion& diffusion, const Request& request) {
  const auto since = [](Clock::time_point& mark) {
    const Clock::time_point before = std::exchange(mark, Clock::now());
    return std::chrono::duration<double>(mark - before).count();
  };
  Clock::time_point mark = Clock::now(), stepMark = mark;
  std::array<double, 4> phases{};
  double step = 0;
  size_t phase = 0;
  const Watcher watcher{[&](Watcher::Phase now, double) {
                          phases[std::exchange(phase, static_cast<size_t>(now))] += since(mark);
                        },
                        [&](const Picture&) { step = since(stepMark); }};
  Result result = diffusion.run(request, watcher);
  phases[phase] += since(mark);
  std::cout << "prompt " << phases[0] << " s, encode " << phases[1] << " s, denoise " << phases[2]
            << " s (last step " << step << " s), decode " << phases[3] << " s\n";
  return result;
}

void run(std::vector<std::string> words) {
  const bool fast = std::erase(words, "--fast") > 0;
  using enum Precision;
  const std::map<std::string, Precision> precisions{
      {"auto", automatic}, {"fp32", fp32}, {"bf16", bf16}, {"int8", int8}};
  Checkpoint checkpoint{.folder = words.at(0),
                        .precision = precisions.at(words.size() > 4 ? words[4] : "auto")};
  if (words.size() > 6) checkpoint.lora = words[6];
  Request request{.prompt = "Move the object to the left.",
                  .steps = std::stoi(words.at(2)),
                  .guidance = std::stod(words.at(3)),
                  .keepsFirstStep = true,
                  .fast = fast};
  for (int i = 1; i <= std::stoi(words.at(1)); ++i) request.references.push_back(noise(i));
  std::cout << describeDevice() << '\n';
  Diffusion diffusion(checkpoint, [](const auto&, auto) { return std::make_unique<WordCounter>(); });
  const Result result = timed(diffusion, request);
  if (words.size() > 5) {
    std::ofstream(words[5], std::ios::binary)
        .write(reinterpret_cast<const char*>(result.firstStep.data()), std::ssize(result.firstStep));
  }
  if (usesGpu()) timed(diffusion, request);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << "peak resident memory " << usage.ru_maxrss / 1000 << " MB; " << describeDevice() << '\n';
}

}  // namespace
}  // namespace restage::inference

int main(int argc, char** argv) try {
  restage::inference::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
