#include "imaging/orbit/facets.h"

namespace restage::orbit {
namespace {

constexpr int cellsAcross = 112;  // the longer side of the frame
constexpr double growth = 1.2;    // of the cells outside it
constexpr double outermost = 6;   // in longer sides
constexpr int longestRun = 12;    // of a plane's cells that become one facet

/// The lattice's lines along an axis on which the frame has `length` pixels.
std::vector<float> linesOf(int length, int longest) {
  const int count = std::max(1, cvRound(1.0 * cellsAcross * length / longest));
  const double step = static_cast<double>(length) / count;
  std::vector<float> lines;
  for (int i = 0; i <= count; ++i) lines.push_back(static_cast<float>(i * step - 0.5));
  double cell = step, out = step;
  while (out < outermost * longest) {
    lines.insert(lines.begin(), static_cast<float>(-0.5 - out));
    lines.push_back(static_cast<float>(length - 0.5 + out));
    cell *= growth;
    out += cell;
  }
  return lines;
}

/// How much of `cell` a chart covers. Beyond its border it `continues`, or else is zero.
Share shareOf(const Chart<uchar>& chart, const Facet& cell, bool continues) {
  const cv::Point2d first = chart.view.fromPhoto(cell.first);
  const cv::Point2d last = chart.view.fromPhoto(cell.last);
  const cv::Size size = chart.pixels.size();
  constexpr double slack = 0.01;
  const auto inside = [&](double from, double to, int length) {
    return to > slack - 0.5 && from < length - 0.5 - slack;
  };
  if (size.empty() ||
      (!continues && !(inside(first.x, last.x, size.width) && inside(first.y, last.y, size.height))))
    return Share::none;
  const bool leaves = std::min(first.x, first.y) < -0.5 - slack || last.x > size.width - 0.5 + slack ||
                      last.y > size.height - 0.5 + slack;
  uchar least = leaves && !continues ? 0 : 255;
  uchar most = 0;
  const auto range = [](double from, double to, int length) {
    return cv::Range(std::clamp(cvFloor(from), 0, length - 1), std::clamp(cvCeil(to), 0, length - 1) + 1);
  };
  const cv::Range rows = range(first.y, last.y, size.height);
  const cv::Range columns = range(first.x, last.x, size.width);
  for (int y = rows.start; y < rows.end; ++y) {
    for (int x = columns.start; x < columns.end; ++x) {
      least = std::min(least, chart.pixels(y, x));
      most = std::max(most, chart.pixels(y, x));
    }
  }
  if (most == 0) return Share::none;
  return least == 255 ? Share::all : Share::some;
}

}  // namespace

std::vector<Facet> facetsOf(const Scenery& scenery, const Job& job) {
  const Camera& camera = scenery.space.camera;
  const int longest = std::max(camera.size.width, camera.size.height);
  const std::vector<float> xs = linesOf(camera.size.width, longest);
  const std::vector<float> ys = linesOf(camera.size.height, longest);
  std::vector<Facet> facets;
  for (size_t index = 0; index < scenery.sheets.size(); ++index) {
    job.check();
    const Sheet& sheet = scenery.sheets[index];
    for (size_t row = 0; row + 1 < ys.size(); ++row) {
      int run = 0;
      for (size_t column = 0; column + 1 < xs.size(); ++column) {
        Facet cell{{xs[column], ys[row]}, {xs[column + 1], ys[row + 1]}, {}, static_cast<uchar>(index)};
        cell.covered = std::max(shareOf(sheet.coverage, cell, false),
                                shareOf(sheet.extension, cell, sheet.plane.has_value()));
        if (cell.covered == Share::none) continue;
        cell.seen = shareOf(sheet.seen, cell, false);
        for (size_t i = 0; i < 4; ++i)
          cell.nearness[i] = sheet.nearnessAt(camera, {xs[column + i % 2], ys[row + i / 2]});
        if (std::ranges::max(cell.nearness) <= 0) continue;

        Facet* before = run > 0 && run < longestRun && sheet.plane ? &facets.back() : nullptr;
        const bool isSmall = cell.last.x - cell.first.x < 0.05 * longest;
        if (before && isSmall && before->last.x == cell.first.x && before->covered == cell.covered &&
            before->seen == cell.seen) {
          before->last = cell.last;
          before->nearness[1] = cell.nearness[1];
          before->nearness[3] = cell.nearness[3];
          ++run;
        } else {
          facets.push_back(cell);
          run = isSmall ? 1 : longestRun;
        }
      }
    }
  }
  return facets;
}

}  // namespace restage::orbit
