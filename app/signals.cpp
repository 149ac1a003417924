#include "app/signals.h"

#include <atomic>
#include <csignal>
#include <vector>

namespace restage {
namespace {

std::stop_source interruption;
std::atomic<int> received = 0;

void defer(int signal) {
  received = signal;
  // NOLINTNEXTLINE(bugprone-signal-handler): with no callbacks registered, this only sets an atomic flag.
  interruption.request_stop();
}

class Deferral {
 public:
  Deferral() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction inherited{};
      sigaction(signal, nullptr, &inherited);
      if (inherited.sa_handler == SIG_IGN) continue;  // As under nohup.
      std::signal(signal, defer);
      deferred_.push_back(signal);
    }
  }

  ~Deferral() {
    for (const int signal : deferred_) std::signal(signal, SIG_DFL);
    if (received != 0) std::raise(received);
  }

 private:
  std::vector<int> deferred_;
};

}  // namespace

void withSignalsDeferred(const std::function<void(const Job&)>& work) {
  const Deferral deferral;
  work({interruption.get_token(), {}});
}

}  // namespace restage
