#include "imaging/fill/blend.h"

#include <map>
#include <opencv2/imgproc.hpp>
#include <span>

#include "core/interpolate.h"
#include "imaging/fill/membrane.h"
#include "imaging/fill/owners.h"
#include "imaging/fill/plain.h"

namespace restage::fill {
namespace {

constexpr float seamStiffness = 0.4F;    // below one, so that grain does not print through a seam
constexpr float looseStiffness = 0.02F;  // of a seam while it is being judged
constexpr float edgeStep = 0.25F;        // light need not be continuous across a step in tone this large
constexpr float clashStep = 0.6F;        // a seam with a step this large joins different things
constexpr float mostTintStep = 0.4F;     // that light can make between two parts of one surface
constexpr float mostLevelStep = 1.3F;    // likewise

constexpr int pieceMargin = 3;

/// The pixels of the hole, numbered.
struct Unknowns {
  std::vector<cv::Point> pixels;
  std::vector<int> cells;
  cv::Mat1i index;
  cv::Mat1i owners;  ///< As Mosaic::ownerAt gives them.
};

Unknowns unknownsOf(const cv::Mat1b& hole) {
  Unknowns unknowns{{}, {}, cv::Mat1i(hole.size(), Spring::ground)};
  cv::findNonZero(hole, unknowns.pixels);
  cv::Mat1i cells(hole.rows / cellSide + 1, hole.cols / cellSide + 1, -1);
  int count = 0;
  for (const cv::Point& pixel : unknowns.pixels) {
    int& cell = cells(pixel.y / cellSide, pixel.x / cellSide);
    if (cell < 0) cell = count++;
    unknowns.index(pixel) = static_cast<int>(unknowns.cells.size());
    unknowns.cells.push_back(cell);
  }
  return unknowns;
}

cv::Vec4f toneOf(const Canvas& canvas, const Mosaic& mosaic, int owner, const cv::Point& pixel) {
  if (owner == Mosaic::unfilled) return canvas.tones(pixel);
  return cv::Vec4f(lookBetween(canvas.tones, mosaic.copies()[owner].source(pixel)).data());
}

float sizeOf(const cv::Vec4f& step) {
  return std::sqrt(step.dot(step) / 3);
}

cv::Vec4f tintOf(const cv::Vec4f& step) {
  const float level = (step[0] + step[1] + step[2]) / 3;
  return step - cv::Vec4f(level, level, level, step[3]);
}

/// From 1 for a step that light can make, to 0 for one between different materials.
float kinshipOf(const cv::Vec4f& step) {
  const float level = (step[0] + step[1] + step[2]) / 3;
  const float tint = sizeOf(tintOf(step));
  return std::exp(-std::pow(std::max(tint / mostTintStep, std::abs(level) / mostLevelStep), 4.F)) + 1e-6F;
}

/// Springs between the light of neighbouring pixels: those within pieces, and those across seams.
std::pair<std::vector<Spring>, std::vector<Spring>> springsOf(const Canvas& canvas, const Mosaic& mosaic,
                                                              const Unknowns& unknowns) {
  std::vector<Spring> inner;
  std::vector<Spring> seams;
  for (const cv::Point& pixel : unknowns.pixels) {
    const int from = unknowns.index(pixel);
    const int owner = unknowns.owners(pixel);
    const cv::Vec4f here = toneOf(canvas, mosaic, owner, pixel);
    for (const cv::Point& next : {pixel + cv::Point(1, 0), pixel + cv::Point(0, 1), pixel - cv::Point(1, 0),
                                  pixel - cv::Point(0, 1)}) {
      if (!canvas.contains(next) || !(canvas.usable(next) || unknowns.index(next) > from)) continue;
      const int to = unknowns.index(next);
      const cv::Vec4f there = toneOf(canvas, mosaic, owner, next);
      const float edge = sizeOf(there - here) / edgeStep;
      Spring spring{from, to, std::max(1 / (1 + edge * edge), 0.02F), {}};
      const int other = unknowns.owners(next);
      if (to == Spring::ground) {
        spring.step = canvas.tones(next) - there;
      } else if (other != owner) {
        spring.step =
            (toneOf(canvas, mosaic, other, pixel) - here + toneOf(canvas, mosaic, other, next) - there) / 2;
      }
      spring.stiffness *= kinshipOf(spring.step);
      (to == Spring::ground || other != owner ? seams : inner).push_back(spring);
    }
  }
  return {inner, seams};
}

/// The light to add to each pixel. Seams that a smooth light cannot close are let go, or else the colour of
/// one thing would bleed into the next.
std::vector<cv::Vec4f> lightOf(const Canvas& canvas, const Mosaic& mosaic, const Unknowns& unknowns,
                               const Job& job) {
  auto [springs, seams] = springsOf(canvas, mosaic, unknowns);
  const size_t firstSeam = springs.size();
  for (Spring seam : seams) {
    seam.stiffness *= looseStiffness;
    springs.push_back(seam);
  }
  const std::vector<cv::Vec4f> rough = relaxed(springs, unknowns.cells, true);
  job.check();
  for (Spring& seam : std::span(springs).subspan(firstSeam)) {
    const cv::Vec4f beyond = seam.to == Spring::ground ? cv::Vec4f() : rough[seam.to];
    const float clash = sizeOf(rough[seam.from] - beyond - seam.step) / clashStep;
    seam.stiffness *= seamStiffness / looseStiffness / (1 + std::pow(2 * clash, 6.F));
  }
  std::vector<cv::Vec4f> light = relaxed(springs, unknowns.cells, false);
  // Across several seams tints add up, to colours that the photo has nowhere.
  for (cv::Vec4f& here : light) {
    const cv::Vec4f tint = tintOf(here);
    here -= tint * std::max(0.F, 1 - mostTintStep / (sizeOf(tint) + 1e-6F));
  }
  return light;
}

}  // namespace

std::vector<Piece> blended(const Canvas& canvas, const Mosaic& mosaic, const Job& job) {
  Unknowns unknowns = unknownsOf(canvas.hole);
  unknowns.owners = ownersOf(canvas, mosaic);
  std::vector<cv::Vec4f> light = lightOf(canvas, mosaic, unknowns, job);
  job.check();
  Tones filled = canvas.tones.clone();
  for (const cv::Point& pixel : unknowns.pixels)
    filled(pixel) = toneOf(canvas, mosaic, unknowns.owners(pixel), pixel) + light[unknowns.index(pixel)];
  const Tones calming = plainness(canvas, filled);
  for (const cv::Point& pixel : unknowns.pixels) light[unknowns.index(pixel)] += calming(pixel);

  std::map<int, std::vector<cv::Point>> owned;
  for (const cv::Point& pixel : unknowns.pixels) owned[unknowns.owners(pixel)].push_back(pixel);

  std::vector<Piece> pieces;
  for (const auto& [owner, pixels] : owned) {
    const cv::Rect area = grown(cv::boundingRect(pixels), pieceMargin);
    Piece piece{std::nullopt, {area.tl(), cv::Mat1f(area.size(), 0.F)}, Tones(area.size(), cv::Vec4f())};
    if (owner != Mosaic::unfilled) piece.copy = mosaic.copies()[owner];
    for (const cv::Point& pixel : pixels) {
      piece.share.pixels(pixel - area.tl()) = 1;
      piece.light(pixel - area.tl()) =
          light[unknowns.index(pixel)] + (piece.copy ? cv::Vec4f() : canvas.tones(pixel));
    }
    const cv::Mat1b inside = piece.share.pixels > 0;
    blurredWithin(piece.light, inside, 1).copyTo(piece.light, ~inside);
    cv::GaussianBlur(piece.share.pixels, piece.share.pixels, {3, 3}, 0.6);
    pieces.push_back(piece);
  }
  return pieces;
}

}  // namespace restage::fill
