#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <QCoreApplication>
#include <QFile>
#include <format>

#include "app/bench/bench.h"
#include "core/files.h"

namespace restage::bench {
namespace {

/// Not with QProcess, which does not tell a child's peak memory.
void timeVerb(const std::string& what, std::vector<std::string> words, const std::filesystem::path& log) {
  words.insert(words.begin(), QFile::encodeName(QCoreApplication::applicationFilePath()).toStdString());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  const auto start = Clock::now();
  pid_t child = 0;
  int status = posix_spawn(&child, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  rusage usage{};
  if (status == 0) wait4(child, &status, 0, &usage);
  if (status != 0) {
    const Bytes said = readFile(log);
    throw Error(what + " failed: " + QByteArrayView(said).trimmed().toByteArray().toStdString());
  }
  report(what, secondsSince(start), "s, " + inBytes(usage.ru_maxrss * 1024));
}

}  // namespace

void timeVerbs(const Specimen& specimen, const std::string& engine, bool all, const Job& job) {
  const std::filesystem::path folder = specimen.photo.parent_path();
  const std::string photo = specimen.photo, mask = folder / "mask.png", project = folder / "work.restage";
  const std::string out = folder / ("out" + specimen.photo.extension().string());
  const std::string point = std::format("{},{}", specimen.object.x, specimen.object.y);
  const std::string by =
      std::format("{},0", (specimen.size.width / 2.0 > specimen.object.x ? 1 : -1) * specimen.size.width / 4);
  const auto time = [&](const std::string& what, const std::vector<std::string>& words) {
    job.check();
    timeVerb(std::format("{:.1f} MP: {}", specimen.size.area() / 1e6, what), words, folder / "log.txt");
  };
  time("move --point", {"move", photo, "--point", point, "--by", by, "--engine", engine, "-o", out});
  if (!all) return;
  time("select", {"select", photo, "--point", point, "-o", mask});
  time("analyze", {"analyze", photo, "--mask", mask});
  time("move --turn --save",
       {"move", photo, "--mask", mask, "--turn", "25", "--engine", engine, "--save", project});
  time("render", {"render", project, "-o", out});
  time("render in layers", {"render", project, "-o", folder / "out.psd"});
  time("remove", {"remove", photo, "--mask", mask, "--engine", engine, "-o", out});
  time("blend", {"blend", photo, "--mask", mask, "--engine", engine, "-o", out});
  time("orbit", {"orbit", photo, "--around", point, "--yaw", "10", "--engine", engine, "-o", out});
}

}  // namespace restage::bench
