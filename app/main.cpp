#include <QApplication>
#include <csignal>

#include "app/checks.h"
#include "app/command_line.h"
#include "app/console.h"
#include "core/files.h"
#include "core/threads.h"
#include "ui/editor.h"

namespace restage {
namespace {

constexpr int failed = 1;
constexpr int misused = 2;

int openEditor(const OpenEditor& editor, int argc, char** argv) {
  std::error_code error;
  if (editor.photo && !std::filesystem::exists(*editor.photo, error)) {
    throw Error(inQuotes(*editor.photo) + " is neither a file nor a verb; --help lists the verbs");
  }
  if (!hasDisplay()) {
    throw Error("The editor needs a display; the verbs that --help lists work without one");
  }
  return runEditor(argc, argv, editor.photo);
}

int obey(int argc, char** argv) {
  const Command command = parseCommandLine(argc, argv);
  if (const auto* editor = std::get_if<OpenEditor>(&command)) return openEditor(*editor, argc, argv);
  if (const auto* answer = std::get_if<PrintText>(&command)) {
    print(answer->text);
    return 0;
  }
  // Downloads need it. It is shown no arguments, since it would take some for its own.
  int nameOnly = 1;
  const bool drivesWindow = std::holds_alternative<BenchVerb>(std::get<Verb>(command)) && hasDisplay();
  const auto application = drivesWindow ? std::make_unique<QApplication>(nameOnly, argv)
                                        : std::make_unique<QCoreApplication>(nameOnly, argv);
  std::visit([](const auto& verb) { run(verb, consoleJob()); }, std::get<Verb>(command));
  clearProgress();
  return 0;
}

}  // namespace
}  // namespace restage

int main(int argc, char** argv) {
  using namespace restage;
  // Past a limit on file sizes, a write then fails as it does on a full disk, and is cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  keepFreedMemory();
  try {
    return obey(argc, argv);
  } catch (const UsageError& error) {
    say(error.what());
    return misused;
  } catch (const std::bad_alloc&) {
    say("There is not enough memory");
  } catch (const cv::Exception& error) {
    say(error.code == cv::Error::StsNoMem ? "There is not enough memory" : error.what());
  } catch (const std::exception& error) {
    say(error.what());
  }
  return failed;
}
