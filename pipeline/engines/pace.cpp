#include "pipeline/engines/pace.h"

#include <cmath>
#include <format>

namespace restage {
namespace {

std::string inWords(double seconds) {
  if (seconds < 55) return std::format("{:.0f} s", 5 * std::ceil(seconds / 5));
  return seconds < 5400 ? std::format("{:.0f} min", seconds / 60) : std::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void Pace::report(inference::Watcher::Phase phase, double fraction) {
  using enum inference::Watcher::Phase;
  if (phase != denoising)
    return job_.report(phase == reading    ? "Reading the prompt"
                       : phase == encoding ? "Encoding"
                                           : "Decoding",
                       fraction);
  const double done = (run_ + fraction) / runs_;
  if (!start_ && fraction > 0) start_ = {Clock::now(), done};
  std::string activity = std::format(
      "Step {} of {}", run_ * steps_ + static_cast<int>(fraction * steps_ + 1e-9) + 1, runs_ * steps_);
  if (start_ && done > start_->second) {
    const double spent = std::chrono::duration<double>(Clock::now() - start_->first).count();
    activity += ", about " + inWords(spent * (1 - done) / (done - start_->second)) + " left";
  }
  job_.report(activity, done);
}

}  // namespace restage
