#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace restage {

/// A failure that the user can act on. Its message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown out of long work once its job has been asked to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// What long work is given: a way to notice Cancel and a place to say how far it has come.
/// A default one is never cancelled and reports nowhere.
struct Job {
  std::stop_token stop;
  std::function<void(const std::string& activity, double fraction)> sink;

  /// Throws Cancelled if asked to stop. Long work calls this at least five times a second.
  void check() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  /// Checks, then reports. `fraction` is of the named activity, or negative where unknown.
  void report(const std::string& activity, double fraction = -1) const {
    check();
    if (sink) sink(activity, fraction);
  }
};

}  // namespace restage
