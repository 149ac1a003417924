#include "training/dataset/patterns.h"

#include <opencv2/imgproc.hpp>

#include "imaging/photo.h"

namespace restage::dataset {
namespace {

constexpr int side = 384;

/// Noise of unit deviation with that many cells across and down.
cv::Mat1f noise(Dice& dice, int across, int down) {
  cv::Mat1f cells(down, across), result;
  dice.fill(cells);
  const double x = 1.0 * across / side, y = 1.0 * down / side;
  cv::warpAffine(cells, result, cv::Matx23d(x, 0, 0, 0, y, 0), {side, side},
                 cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_WRAP);
  return result;
}

cv::Mat1f mottling(Dice& dice, double most) {
  cv::Mat1f sum = cv::Mat1f::zeros(side, side);
  for (const int cells : {4, 12, 32, 96}) sum += noise(dice, cells, cells) * dice.between(0, most);
  return sum;
}

Bytes encoded(const cv::Mat3f& colours, const cv::Mat1f& variation) {
  cv::Mat3b picture(colours.size());
  picture.forEach(
      [&](cv::Vec3b& pixel, const int* at) { pixel = colours(at) * (255 * (1 + variation(at))); });
  return Photo::fromSrgb(picture).encode("texture.jpg", {}).bytes;
}

/// Boards, bricks or tiles: `rows` of `columns` pieces each.
cv::Mat3f paved(Dice& dice, const cv::Vec3f& colour, int columns, int rows, bool staggered) {
  const cv::Vec3f joint = colour * dice.between(0.4, 1.25);
  const int gap = 1 + dice.below(3), width = side / columns, height = side / rows;
  const double unevenness = dice.between(0.01, 0.12);
  cv::Mat3f picture(side, side, joint);
  for (int row = 0; row < rows; ++row) {
    const int shift = staggered ? dice.below(width) : 0;
    for (int column = 0; column < columns; ++column) {
      const cv::Vec3f own = colour * (1 + dice.around(unevenness));
      for (const int wrap : {0, side})
        cv::rectangle(picture,
                      cv::Rect(column * width + shift - wrap, row * height, width - gap, height - gap),
                      cv::Scalar(own), cv::FILLED);
    }
  }
  return picture;
}

/// Stripes, crossed by others if `woven`.
cv::Mat3f striped(Dice& dice, int stripes, bool woven) {
  const cv::Vec3f ground = anyColour(dice, 0.2), thread = anyColour(dice, 0.9);
  cv::Mat3f picture(side, side);
  picture.forEach([&](cv::Vec3f& pixel, const int* at) {
    const int crossings = at[0] * stripes / side % 2 + (woven ? at[1] * stripes / side % 2 : 0);
    pixel = ground + (thread - ground) * (woven ? crossings / 2.0 : crossings);
  });
  return picture;
}

cv::Vec3f woodColour(Dice& dice) {
  const double yellow = dice.between(0.5, 0.85);
  return cv::Vec3d(1, yellow, yellow * yellow * 0.9) * dice.between(0.35, 0.85);
}

}  // namespace

cv::Vec3f anyColour(Dice& dice, double vividness) {
  cv::Mat3f colour(1, 1);
  const double value = dice.chance(0.15) ? dice.between(0.15, 0.5) : dice.between(0.5, 0.92);
  colour(0, 0) = cv::Vec3d{dice.chance(0.5) ? dice.between(0, 55) : dice.between(0, 360),
                           dice.between(0, vividness), value};
  cv::cvtColor(colour, colour, cv::COLOR_HSV2RGB);
  return colour(0, 0);
}

Bytes floorPattern(Dice& dice) {
  const cv::Mat3f plain(side, side, anyColour(dice, 0.35));
  const cv::Mat1f blotches = mottling(dice, 0.035);
  switch (dice.below(8)) {
    case 0:
    case 1: {
      const cv::Mat1f grain = noise(dice, 6, 160) * dice.between(0.02, 0.09);
      return encoded(paved(dice, woodColour(dice), 1, dice.chance(0.5) ? 6 : 8, true), grain + blotches);
    }
    case 2:
      return encoded(paved(dice, plain(0, 0), 4, 4, false), blotches);
    case 3:
      return encoded(paved(dice, plain(0, 0), 6, 12, true), 2 * blotches);
    case 4:
      return encoded(plain, noise(dice, 192, 192) * dice.between(0.04, 0.16) + blotches);
    case 5:
      return encoded(striped(dice, 8 << dice.below(3), dice.chance(0.7)), blotches);
    default:
      return encoded(plain, blotches * dice.between(0, 2));
  }
}

Bytes wallPattern(Dice& dice) {
  const cv::Vec3f colour = anyColour(dice, 0.4);
  const cv::Mat1f blotches = mottling(dice, 0.025);
  return encoded(dice.chance(0.2) ? paved(dice, colour, 6, dice.chance(0.5) ? 1 : 12, true)
                                  : cv::Mat3f(side, side, colour),
                 blotches);
}

Bytes skinPattern(Dice& dice) {
  cv::Mat3f picture = dice.chance(0.1)   ? striped(dice, 8, false)
                      : dice.chance(0.2) ? cv::Mat3f(side, side, woodColour(dice))
                                         : cv::Mat3f(side, side, anyColour(dice, dice.chance(0.3) ? 0.1 : 1));
  for (int marks = dice.chance(0.5) ? dice.below(40) : 0; marks > 0; --marks) {
    const cv::Point at{dice.below(side), dice.below(side)};
    const cv::Size size{4 + dice.below(side / 8), 4 + dice.below(side / 8)};
    const cv::Scalar ink(anyColour(dice, 1));
    if (marks % 3 == 0) cv::ellipse(picture, at, size, 0, 0, 360, ink, cv::FILLED);
    if (marks % 3 == 1) cv::rectangle(picture, cv::Rect(at, size * 2), ink, cv::FILLED);
    if (marks % 3 == 2)
      cv::putText(picture, std::to_string(dice.below(99999)), at, cv::FONT_HERSHEY_DUPLEX, size.width / 30.0,
                  ink, 2);
  }
  return encoded(picture, mottling(dice, 0.03));
}

}  // namespace restage::dataset
