#include "app/console.h"

#include <unistd.h>

#include <format>
#include <iostream>
#include <mutex>
#include <utility>

#include "core/files.h"

namespace restage {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";

bool logsAll = false;
std::mutex mutex;
std::string progress;  // As last written.

bool onTerminal() {
  return isatty(STDERR_FILENO) != 0;
}

void showProgress(const std::string& activity, double fraction) {
  static const bool terminal = onTerminal();
  if (!terminal && !logsAll && !activity.starts_with("Downloading")) return;
  const int step = terminal ? 1 : 10;
  const int percent = static_cast<int>(fraction * 100) / step * step;
  const std::string line = fraction < 0 ? activity : std::format("{}: {} %", activity, percent);
  const std::scoped_lock lock(mutex);
  if (std::exchange(progress, line) == line) return;
  std::cerr << (terminal ? std::string(eraseLine) + line : line + '\n');
}

}  // namespace

void logProgress() {
  logsAll = true;
}

void clearProgress() {
  const std::scoped_lock lock(mutex);
  if (onTerminal() && !std::exchange(progress, "").empty()) std::cerr << eraseLine;
}

void print(const std::string& text) {
  clearProgress();
  if (!(std::cout << text << std::flush)) throw Error("Cannot write to standard output");
}

void say(const std::string& message) {
  clearProgress();
  std::cerr << "restage: " + oneLine(message) + '\n';
}

Job consoleJob() {
  return {{}, showProgress};
}

}  // namespace restage
