#include "pipeline/selection/reading.h"

#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

constexpr float erased = 4;          // the size of the logits that replace a piece or a pinhole
constexpr float surePiece = 0.7F;    // a separate piece's peak, as a share of the object's
constexpr double brokenGap = 2.5;    // in cells: a thin part breaks into pieces this far apart
constexpr float faintHole = 2.5F;    // the peak of a hole that is only a doubt
constexpr double holeShare = 0.004;  // of the object: a hole above this size is kept, however faint

/// A connected run of positive logits.
struct Piece {
  int size = 0;
  float peak = 0;
};

/// Entry 0 is the rest.
std::vector<Piece> piecesOf(const cv::Mat1f& logits, int connectivity, cv::Mat1i& labels) {
  std::vector<Piece> pieces(cv::connectedComponents(logits > 0, labels, connectivity));
  for (int y = 0; y < logits.rows; ++y) {
    for (int x = 0; x < logits.cols; ++x) {
      Piece& piece = pieces[labels(y, x)];
      ++piece.size;
      piece.peak = std::max(piece.peak, logits(y, x));
    }
  }
  return pieces;
}

cv::Mat1b cellsOf(const cv::Mat1i& labels, const std::vector<uchar>& chosen) {
  cv::Mat1b cells(labels.size());
  std::ranges::transform(labels, cells.begin(), [&](int label) { return chosen[label] != 0 ? 255 : 0; });
  return cells;
}

void dropStrays(Reading& reading, const std::vector<cv::Point2d>& inside) {
  cv::Mat1i labels;
  const std::vector<Piece> pieces = piecesOf(reading.logits, 8, labels);
  if (pieces.size() <= 2) return;
  std::vector<uchar> kept(pieces.size());
  for (const cv::Point2d& pixel : inside) kept[labels(reading.cellAt(pixel))] = 1;
  // An object that something hides in part falls into pieces, of which the model is equally sure.
  const float peak = std::ranges::max(pieces, {}, &Piece::peak).peak;
  for (size_t i = 1; i < pieces.size(); ++i) kept[i] |= pieces[i].peak >= surePiece * peak ? 1 : 0;
  kept[0] = 0;
  cv::Mat1i chains;
  std::vector<uchar> linked(cv::connectedComponents(spread(reading.cells(), brokenGap / 2), chains));
  for (int i = 0; i < static_cast<int>(labels.total()); ++i) linked[chains(i)] |= kept[labels(i)];
  reading.logits.setTo(-erased, reading.cells() & ~cellsOf(chains, linked));
}

void fillPinholes(Reading& reading) {
  cv::Mat1i labels;
  const std::vector<Piece> holes = piecesOf(-reading.logits, 4, labels);
  std::vector<uchar> filled(holes.size());
  for (size_t i = 1; i < holes.size(); ++i)
    filled[i] = holes[i].peak < faintHole && holes[i].size <= holeShare * holes[0].size ? 1 : 0;
  reading.logits.setTo(erased, cellsOf(labels, filled));
}

}  // namespace

cv::Point Reading::cellAt(const cv::Point2d& pixel) const {
  const cv::Point3d cell = cropping(area, logits.size()) * pixel;
  return {cvRound(std::clamp(cell.x, 0., logits.cols - 1.)),
          cvRound(std::clamp(cell.y, 0., logits.rows - 1.))};
}

cv::Point2d Reading::pixelAt(const cv::Point2d& cell) const {
  const cv::Point3d pixel = cropping(area, logits.size()).inv() * cell;
  return {pixel.x, pixel.y};
}

double Reading::cellSize() const {
  return static_cast<double>(std::max(area.width, area.height)) / logits.cols;
}

cv::Rect2d Reading::boundsOf(const cv::Mat1b& some) const {
  const cv::Rect2d used = cv::boundingRect(some);
  const cv::Point2d half(0.5, 0.5);
  return used.empty() ? cv::Rect2d() : cv::Rect2d(pixelAt(used.tl() - half), pixelAt(used.br() - half));
}

Reading Reading::without(const cv::Mat1b& some) const {
  Reading rest{area, logits.clone(), quality, firmness};
  rest.logits.setTo(-erased, some & cells());
  return rest;
}

cv::Mat1f Reading::over(const cv::Rect& part, const cv::Size& size) const {
  const cv::Matx33d cellFromResult = cropping(area, logits.size()) * cropping(part, size).inv();
  cv::Mat1f result;
  cv::warpAffine(logits, result, cellFromResult.get_minor<2, 3>(0, 0), size,
                 cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
  return result;
}

Mask Reading::outline() const {
  if (size() == 0) return {};
  const cv::Rect part = grown(bounds(), cvCeil(cellSize()) + 1) & area;
  Mask mask{part.tl(), cv::Mat1b(part.size())};
  constexpr int rowsAtOnce = 256;
  for (int y = part.y; y < part.br().y; y += rowsAtOnce) {
    const cv::Rect strip = cv::Rect(part.x, y, part.width, rowsAtOnce) & part;
    cv::compare(over(strip, strip.size()), 0, mask(strip), cv::CMP_GT);
  }
  return trimmed(mask);
}

Reading cleaned(Reading reading, const std::vector<cv::Point2d>& inside) {
  reading.logits = reading.logits.clone();
  dropStrays(reading, inside);
  fillPinholes(reading);
  reading.firmness = shareIn(reading.logits > -1, reading.logits > 1);
  return reading;
}

double shareIn(const cv::Mat1b& mask, const cv::Mat1b& other) {
  return cv::countNonZero(mask & other) / std::max<double>(1, cv::countNonZero(mask));
}

double overlap(const cv::Mat1b& mask, const cv::Mat1b& other) {
  return shareIn(mask | other, mask & other);
}

cv::Mat1f depthWithin(const cv::Mat1b& mask) {
  cv::Mat1b framed;
  cv::copyMakeBorder(mask, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat1f distance;
  cv::distanceTransform(framed, distance, cv::DIST_L2, cv::DIST_MASK_5);
  return distance({1, 1, mask.cols, mask.rows});
}

cv::Point heartOf(const cv::Mat1b& mask) {
  cv::Point heart;
  cv::minMaxLoc(depthWithin(mask), nullptr, nullptr, nullptr, &heart);
  return heart;
}

}  // namespace restage
