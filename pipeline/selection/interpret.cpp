#include "pipeline/selection/interpret.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace restage {
namespace {

/// The model's answers to a prompt: one for a prompt that leaves no doubt, then three that it learnt to give
/// for a whole, a small part and a large part.
enum Answer { plain, widest };

constexpr double firm = 0.9, fairlyFirm = 0.75, loose = 0.3;
constexpr double sameObject = 0.9;  // the overlap above which two readings are not offered in turn
constexpr int largestGrowth = 5;    // from a part to its whole, in area

bool hasFurtherPoints(const Prompt& prompt) {
  return prompt.inside.size() + prompt.outside.size() > (prompt.rect ? 0 : 1);
}

bool isSure(const Reading& reading) {
  return reading.quality > 0.75 && reading.firmness > 0.8;
}

/// The largest of the answers to a click, the widest apart, that the model is sure of.
std::optional<Reading> surePart(const std::vector<Reading>& answers) {
  std::optional<Reading> part;
  for (size_t i = 0; i < answers.size(); ++i) {
    if (i != widest && isSure(answers[i]) && (!part || answers[i].size() > part->size())) part = answers[i];
  }
  return part;
}

bool standsAlone(const Surroundings& around) {
  return around.grounded && around.joined < 0.2 && around.behind > 0.35;
}

bool takesInFloor(const Reading& reading, const Prominence* prominence, const cv::Point2d& pixel) {
  return prominence && !prominence->floor()(reading.cellAt(pixel)) &&
         shareIn(reading.cells(), prominence->floor()) > 0.3;
}

cv::Mat1b cellsIn(const cv::Rect2d& rect, const Reading& reading) {
  cv::Mat1b cells(reading.logits.size(), 0);
  cv::rectangle(cells, reading.cellAt(rect.tl()), reading.cellAt(rect.br()), 255, cv::FILLED);
  return cells;
}

/// Whether `reading` covers more of the rim of the rectangle `within` than of the rest, as a background does.
bool isBackground(const Reading& reading, const cv::Mat1b& within) {
  const cv::Mat1b rim = within & ~spread(within, -3);
  return shareIn(rim, reading.cells()) > shareIn(within & ~rim, reading.cells());
}

/// The readings of a rectangle, the best first.
std::vector<Reading> objectsIn(const Sight& whole, const Prominence* prominence, const cv::Rect2d& rect) {
  std::vector<Reading> readings = whole.read({.rect = rect});
  const cv::Mat1b within = cellsIn(rect, readings[plain]);
  const auto merit = [&](const Reading& reading) {
    const cv::Rect2d bounds = reading.bounds();
    const double spanned = (bounds & rect).area() / (bounds | rect).area();
    return (reading.quality + reading.firmness) * std::pow(spanned, 0.25) *
           (isBackground(reading, within) ? 0.3 : 1);
  };
  if (!isSure(readings[plain]) || isBackground(readings[plain], within)) {
    // The model learnt from tight rectangles. In a loose one the object is what stands out, or else in the
    // middle.
    const cv::Mat1b front = prominence ? prominence->frontOf(within) : within;
    const cv::Point heart = heartOf(cv::hasNonZero(front) ? front : within);
    Reading object = objectAt(whole, prominence, readings[plain].pixelAt(heart));
    object.quality = std::max(object.quality, object.firmness);
    if (shareIn(object.cells(), within) > sameObject) readings.push_back(object);
  }
  std::ranges::stable_sort(readings, std::greater(), merit);
  const cv::Mat1b beyond = ~spread(within, 2);
  for (Reading& reading : readings) reading = reading.without(beyond);
  return readings;
}

/// The readings of a click: the whole object, then the others from the largest down.
std::vector<Reading> objectsAt(const Sight& whole, const Prominence* prominence, const cv::Point2d& pixel) {
  std::vector<Reading> readings = whole.read({{pixel}});
  readings[plain] = objectAt(whole, prominence, pixel);
  std::ranges::sort(readings.begin() + 1, readings.end(), std::greater(), &Reading::size);
  return readings;
}

/// The reading at place `choice` in the endless round of those that differ.
Reading chosen(const std::vector<Reading>& readings, int choice) {
  std::vector<Reading> distinct;
  for (const Reading& reading : readings) {
    const auto same = [&](const Reading& other) {
      return overlap(reading.cells(), other.cells()) > sameObject;
    };
    if (reading.size() > 0 && std::ranges::none_of(distinct, same)) distinct.push_back(reading);
  }
  return distinct.empty() ? readings.front() : distinct[static_cast<size_t>(choice) % distinct.size()];
}

/// The largest piece at `pixel` that the model is sure of and that covers none of `spared`; else the
/// smallest.
Reading pieceAt(const Sight& whole, const cv::Point2d& pixel, const std::vector<cv::Point2d>& spared) {
  std::vector<Reading> readings = whole.read({{pixel}});
  std::ranges::sort(readings, std::greater(), &Reading::size);
  const auto found = std::ranges::find_if(readings, [&](const Reading& reading) {
    return isSure(reading) &&
           std::ranges::none_of(spared, [&](const cv::Point2d& other) { return reading.covers(other); });
  });
  return found == readings.end() ? readings.back() : *found;
}

/// `first` with the further points of `prompt`. The model may overlook a point or drop what it had, so each
/// point that it fails is then honoured by adding or taking away the piece there.
Reading amended(const Sight& whole, const Reading& first, const Prompt& prompt) {
  Reading result = whole.read(prompt, first.logits)[plain];
  if (prompt.outside.empty()) result.logits = cv::max(result.logits, first.logits);
  if (!prompt.outside.empty() &&
      std::ranges::all_of(prompt.inside, [&](auto& at) { return first.covers(at); }))
    result.logits = cv::min(result.logits, first.logits);
  for (const cv::Point2d& pixel : prompt.inside) {
    if (result.covers(pixel) && (first.covers(pixel) || result.firmness > fairlyFirm)) continue;
    result.logits = cv::max(result.logits, pieceAt(whole, pixel, prompt.outside).logits);
  }
  for (const cv::Point2d& pixel : prompt.outside) {
    if (!result.covers(pixel) && !first.covers(pixel)) continue;
    const Reading piece = pieceAt(whole, pixel, prompt.inside);
    if (result.covers(pixel) || (isSure(piece) && shareIn(piece.cells(), result.cells()) > 0.3))
      result = result.without(spread(piece.cells(), 1));
  }
  return cleaned(result, prompt.inside);
}

}  // namespace

// The quality that the model expects of its widest answer only says how likely a click is to mean so much.
// Its firmness says whether it is one thing, and so does the answer to a rectangle round it.
Reading objectAt(const Sight& whole, const Prominence* prominence, const cv::Point2d& pixel) {
  const std::vector<Reading> answers = whole.read({{pixel}});
  Reading wide = answers[widest];
  const std::optional<Reading> part = surePart(answers);
  if (takesInFloor(wide, prominence, pixel)) return part.value_or(answers[plain]);
  if (wide.firmness > firm) return wide;
  if (part && wide.firmness < loose) return *part;
  if (wide.size() == 0) return part.value_or(answers[plain]);

  cv::Mat1b extent = wide.cells();
  cv::Mat1b strangers(extent.size(), 0);
  if (prominence) {
    if (part) strangers = prominence->strangersTo(part->cells(), extent);
    wide = wide.without(strangers);
    extent = wide.cells();
    if (part && 2 * wide.size() > 3 * part->size() && standsAlone(prominence->around(part->cells())))
      return *part;
    if (8 * cv::countNonZero(strangers) < wide.size() && prominence->around(extent).joined > 0.08) {
      const cv::Mat1b body = prominence->bodyOf(extent);
      if (cv::countNonZero(body) < largestGrowth * wide.size()) extent = body;
    }
  }
  Reading framed = whole.read({.inside = {pixel}, .rect = wide.boundsOf(extent)})[plain];
  const bool confirmed = framed.quality > (part ? 0.94 : 0.9) && framed.firmness > 0.88;
  if (confirmed && 8 * cv::countNonZero(framed.cells() & strangers) < framed.size()) return framed;
  return part && wide.firmness < fairlyFirm ? *part : wide;
}

Reading interpret(const Sight& whole, const Prominence* prominence, const Prompt& prompt) {
  const Reading first = chosen(prompt.rect ? objectsIn(whole, prominence, *prompt.rect)
                                           : objectsAt(whole, prominence, prompt.inside.front()),
                               prompt.choice);
  return hasFurtherPoints(prompt) ? amended(whole, first, prompt) : first;
}

Reading sharpened(const Sight& close, const Reading& rough, const Prompt& prompt) {
  const cv::Mat1f expected = rough.over(close.area(), close.grid());
  Prompt framed{prompt.inside, prompt.outside, rough.bounds()};
  std::erase_if(framed.outside, [&](const cv::Point2d& pixel) { return !close.area().contains(pixel); });
  const std::vector<Reading> answers = close.read(framed);
  const auto agreement = [&](const Reading& reading) { return overlap(reading.cells(), expected > 0); };
  Reading best = std::ranges::max(answers, {}, [&](const Reading& reading) {
    return 2 * agreement(reading) + reading.quality + reading.firmness / 2;
  });
  if (agreement(best) < 0.65) return rough;
  if (prompt.choice != 0 || hasFurtherPoints(prompt)) {
    // The artist has corrected the outline, so only its edge may move.
    const double reach = 1.5 * rough.cellSize() / best.cellSize();
    best.logits = best.logits.clone();
    expected.copyTo(best.logits, spread(expected > 0, -reach) & ~best.cells());
    expected.copyTo(best.logits, ~spread(expected > 0, reach));
  }
  return best;
}

}  // namespace restage
