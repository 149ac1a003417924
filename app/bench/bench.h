#pragma once

#include <chrono>
#include <filesystem>

#include "core/job.h"
#include "core/raster.h"

namespace restage::bench {

using Clock = std::chrono::steady_clock;

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Prints one line of the table.
void report(const std::string& what, double value, const std::string& unit);

/// A photo file, and a pixel of an object in it.
struct Specimen {
  std::filesystem::path photo;
  cv::Size size;
  cv::Point2d object;
};

/// Runs each verb as a process of its own, and reports its time and peak memory. Files go beside the photo.
void timeVerbs(const Specimen& specimen, const std::string& engine, bool all, const Job& job);

/// Drives the editor's window, and reports how it responds. It needs the QApplication.
void timeWindow(const Specimen& specimen);

}  // namespace restage::bench
