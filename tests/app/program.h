#pragma once

#include <gmock/gmock.h>

#include <QProcess>
#include <map>
#include <opencv2/imgproc.hpp>

#include "imaging/mask_file.h"
#include "tests/support/picture_files.h"
#include "tests/support/temp_folder.h"

namespace restage {

struct Outcome {
  int status;  ///< Negative where a signal ended the program.
  std::string out, err;
};

/// Runs the real program, without a display, in a folder that holds photo.png and mask.png: a red block on a
/// grainy floor. Unless a test says otherwise, no model is installed and none can be downloaded.
class Program : public testing::Test {
 protected:
  Program() {
    cv::Mat photo = noise(size, CV_16UC3) / 16 + cv::Scalar::all(36000);
    photo(block) = cv::Scalar(52000, 6000, 6000);
    Photo::fromSrgb(photo).save(folder / "photo.png", {});
    writeMask(folder / "mask.png", {block.tl(), cv::Mat1b(block.size(), 255)}, size);
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment.remove(name);
    environment.insert("HF_HUB_CACHE", models.path().c_str());
    environment.insert("HF_HUB_OFFLINE", "1");
  }

  /// `arguments` are split at spaces, except between double quotes.
  void start(const std::string& arguments) {
    process.setWorkingDirectory(folder.path().c_str());
    process.setProcessEnvironment(environment);
    QStringList words;
    bool quoted = false;
    for (const QString& part : QString::fromStdString(arguments).split('"')) {
      words += quoted ? QStringList(part) : part.split(' ', Qt::SkipEmptyParts);
      quoted = !quoted;
    }
    words = launcher + QStringList(RESTAGE_PROGRAM) + words;
    process.start(words.front(), words.mid(1));
  }

  Outcome finish() {
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
  }

  Outcome run(const std::string& arguments) {
    start(arguments);
    return finish();
  }

  cv::Mat samplesIn(const std::string& name) const { return originalIn(readFile(folder / name)).samples; }

  std::map<std::filesystem::path, Bytes> contents() const {
    std::map<std::filesystem::path, Bytes> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      files[entry] = entry.is_regular_file() ? readFile(entry) : Bytes();
    }
    return files;
  }

  void expectRefusal(const std::string& arguments, const std::string& cause) {
    SCOPED_TRACE(arguments);
    const auto before = contents();
    const Outcome outcome = run(arguments);
    EXPECT_GT(outcome.status, 0);
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(linesIn(outcome.err), 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
    EXPECT_TRUE(contents() == before);
  }

  static ptrdiff_t linesIn(const std::string& text) { return std::ranges::count(text, '\n'); }

  const cv::Size size{201, 150};
  const cv::Rect block{110, 85, 31, 36};
  TempFolder folder, models;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  QStringList launcher;  ///< A command that starts the program, if any.
  QProcess process;
};

}  // namespace restage
