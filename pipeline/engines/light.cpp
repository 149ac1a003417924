#include "pipeline/engines/light.h"

#include <QResource>
#include <opencv2/imgproc.hpp>

#include "core/convex.h"
#include "core/interpolate.h"
#include "imaging/draft/sampling.h"
#include "imaging/finish/blur.h"
#include "imaging/srgb.h"
#include "pipeline/engines/light_forecast.h"
#include "pipeline/models/load.h"
#include "scene/stroke.h"

namespace restage {
namespace {

using inference::Clue;
using Clues = cv::Mat_<cv::Vec<float, Clue::count>>;

constexpr WindowShape lightShape{.tokens = 224, .surroundings = 0.04};
/// Added to light before a ratio is taken, so that black has one.
constexpr double darkest = 0.004;
/// Smaller ratios cannot be seen, and would only widen the edit region.
constexpr float leastRatio = 0.002F, mostRatio = 0.8F;

cv::Mat3f coloursIn(const EngineWindow& window, const LinearImage& image) {
  cv::Mat3f colours;
  cv::cvtColor(window.padded(image), colours, cv::COLOR_RGBA2RGB);
  return cv::min(cv::max(colours, 0), 1.5);
}

/// Those things' coverage, how near they are, and how far below their feet.
void addPlaces(Clues& clues, const cv::Mat1f& cover, int channel, int near, int below, double foot) {
  const cv::Mat1b inside = cover > 0.3;
  if (!cv::hasNonZero(inside)) return;
  const double size = std::sqrt(cv::countNonZero(inside));
  cv::Mat1f distance;
  cv::distanceTransform(~inside, distance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  forEachSample(cover.size(), [&](int y, int x) {
    clues(y, x)[channel] = cover(y, x);
    clues(y, x)[near] = static_cast<float>(std::exp(-1.5 * distance(y, x) / size));
    clues(y, x)[below] = clues(y, x)[near] * static_cast<float>(std::tanh(1.5 * (y - foot) / size));
  });
}

void addHeights(Clues& clues, const Brief& brief, const Figure& figure) {
  const std::optional<Plane>& support = figure.solid().support;
  if (!support) return;
  const cv::Mat1f& known = brief.stage.parts().backdrop.depth;
  const View& view = brief.window.view;
  const cv::Mat1f depth =
      brief.window.padded(resample(known, {frameOf(figure.camera().size), known.size()}, view));
  forEachSample(depth.size(), [&](int y, int x) {
    const double height = support->heightOf(figure.camera().ray(view.toPhoto(cv::Point(x, y))) * depth(y, x));
    clues(y, x)[Clue::height] =
        static_cast<float>(std::tanh(2 * std::abs(height) / figure.solid().box.size.maxCoeff()));
  });
}

void addForecast(Clues& clues, const Brief& brief) {
  const LightForecast forecast(brief.stage.parts(), brief.edit, brief.window.view);
  const auto add = [&](int first, const cv::Mat& map) {
    std::vector<cv::Mat> channels;
    cv::split(brief.window.padded(map), channels);
    for (const cv::Mat& channel : channels) cv::insertChannel(channel, clues, first++);
  };
  add(Clue::oldMirror, forecast.oldMirror);
  add(Clue::newMirror, forecast.newMirror);
  add(Clue::oldShadow, forecast.oldShadow / lightExponent);
  add(Clue::newShadow, forecast.newShadow / lightExponent);
  add(Clue::othersShadow, forecast.othersShadow / lightExponent);
  add(Clue::shading, forecast.shading / lightExponent);
}

/// Where a hole lies within a neighbour's outline. That is mostly the neighbour, completed, whose shape is
/// too poor a guess to be shaded.
cv::Mat1f completedIn(const Brief& brief, const cv::Mat1f& left) {
  cv::Mat1b outlines = cv::Mat1b::zeros(left.size());
  for (const Cast cast(brief.stage.parts(), brief.edit); const Bystander& other : cast.bystanders) {
    const cv::Mat1b own = brief.coverage(*other.figure->matte()) > 127;
    if (cv::hasNonZero(own)) outlines |= convexHullOf(own);
  }
  cv::Mat1f share;
  spread(outlines & (left > 0.1), 2).convertTo(share, CV_32F, 1.0 / 255);
  return softened(share, 1);
}

/// 1, falling to 0 at those edges of `view` that are not the frame's.
cv::Mat1f fadeOf(const View& view, const cv::Size& frame) {
  const double width = 0.06 * std::max(view.size.width, view.size.height);
  const auto fade = [&](bool open, double distance) { return open ? ramp(distance, 0, width) : 1.F; };
  cv::Mat1f shares(view.size);
  forEachSample(view.size, [&](int y, int x) {
    shares(y, x) = fade(view.area.x > 0, x) * fade(view.area.br().x < frame.width, view.size.width - 1 - x) *
                   fade(view.area.y > 0, y) * fade(view.area.br().y < frame.height, view.size.height - 1 - y);
  });
  return shares;
}

}  // namespace

std::vector<EngineWindow> lightWindows(const Stage& stage, const Edit& edit) {
  if (!edit.camera.still()) return {};
  return windowsRound(areasOf(stage, edit, Conditioning::rope), stage.parts().photo.size(),
                      inference::Relighter::cell, lightShape);
}

bool isLitByHand(const Brief& brief) {
  const cv::Rect area = brief.window.area();
  const Repairs& repairs = brief.edit.repairs;
  const auto near = [&](const Stroke& stroke) { return !(boundsOf(stroke) & area).empty(); };
  const bool repaired = repairs.plate || std::ranges::any_of(repairs.shadow, near) ||
                        std::ranges::any_of(repairs.sources, near) ||
                        std::ranges::any_of(repairs.clonings, near, &Cloning::stroke);
  const auto asEstimated = [](const Item& item) {
    const Treatment& own = item.treatment;
    return !Treatment{own.shadowTurn, own.shadowSoftness, own.shadowDensity, own.reflection,
                      own.exposure,   own.warmth,         own.tint}
                .shows();
  };
  return repaired || !std::ranges::all_of(brief.items(), asEstimated);
}

bool isFamiliar(const Brief& brief) {
  return brief.space.measured && std::ranges::any_of(brief.items(), [&](const Item& item) {
           return !brief.stage.parts().find(item)->shadow->lighting.lights.empty();
         });
}

LightPass::LightPass(const Brief& brief)
    : request_{
          .width = brief.window.size.width, .height = brief.window.size.height, .rope = ropeRound(brief)},
      blank_{brief.window.view, brief.items()} {
  const EngineWindow& window = brief.window;
  const auto drawn = [&](const Edit& edit) {
    return brief.stage.drawEvenly(edit, window.area(), window.view.size);
  };
  const Frame frame = drawn(brief.edit);
  draft_ = coloursIn(window, frame.image);
  window.padded(frame.cover).convertTo(arrived_, CV_32F, 1.0 / 255);
  const cv::Mat3f photo = coloursIn(window, drawn({}).image),
                  ground = coloursIn(window, drawn(emptied(brief.edit)).image);

  Clues clues = Clues::zeros(window.size);
  cv::Mat1f left = cv::Mat1f::zeros(window.size);
  double from = 0, to = 0;
  for (const Item& item : blank_.items) {
    const Figure& figure = brief.figureOf(item);
    const Placement placement = figure.placed(item.pose);
    if (!item.copy) cv::scaleAdd(cv::Mat1f(brief.coverage(*item.matte)), 1.0 / 255, left, left);
    from = std::max(from, window.view.fromPhoto(figure.camera().project(placement.from)).y);
    to = std::max(to, window.view.fromPhoto(figure.camera().project(placement.to)).y);
    request_.summary = {item.removed ? 1.F : 0.F,
                        static_cast<float>(std::min(std::abs(item.pose.turn) / 45, 2.0)),
                        static_cast<float>(2 * std::tanh(std::log(placement.magnification()))),
                        static_cast<float>(std::tanh(item.pose.lift / figure.solid().box.size.maxCoeff()))};
  }
  left = cv::min(left, 1);
  if (!blank_.items.empty()) addHeights(clues, brief, brief.figureOf(blank_.items.back()));
  addForecast(clues, brief);
  addPlaces(clues, left, Clue::left, Clue::nearLeft, Clue::belowLeft, from);
  addPlaces(clues, arrived_, Clue::arrived, Clue::nearArrived, Clue::belowArrived, to);
  const auto ratio = [](float a, float b) {
    return static_cast<float>(std::log((a + darkest) / (b + darkest)) / lightExponent);
  };
  const cv::Mat1f spared = completedIn(brief, left).mul(1 - arrived_);
  reach_ = fadeOf(window.view, brief.space.camera.size).mul(1 - spared(frameOf(window.view.size)));
  forEachSample(window.size, [&](int y, int x) {
    auto& clue = clues(y, x);
    for (int c = 0; c < 3; ++c) {
      clue[Clue::draft + c] = srgbFromLinear(draft_(y, x)[c]);
      clue[Clue::photo + c] = srgbFromLinear(photo(y, x)[c]);
      clue[Clue::lifted + c] = ratio(ground(y, x)[c], photo(y, x)[c]) * (1 - ramp(left(y, x), 0, 0.15));
      clue[Clue::thrown + c] = ratio(draft_(y, x)[c], ground(y, x)[c]) * (1 - ramp(arrived_(y, x), 0, 0.15));
    }
  });
  if (brief.without.depth) cv::insertChannel(cv::Mat1f::zeros(window.size), clues, Clue::height);
  const cv::Mat1f values = cv::Mat(clues).reshape(1);
  request_.clues.assign(values.begin(), values.end());
}

Finish LightPass::finish(const inference::Relighting& ratios) const {
  const cv::Mat all = cv::Mat(ratios).reshape(6, request_.height)(frameOf(blank_.view.size));
  cv::Mat3f ground(all.size()), objects(all.size());
  cv::mixChannels(all, std::vector<cv::Mat>{ground, objects}, {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5});
  Finish result = blank_;
  // Enlarged, a sample's own ratio would show as a blotch.
  result.groundLight = softened(ground, 0.6);
  // On an object's own pixels, anything but a broad change looks like a stain.
  const cv::Mat1b inside = arrived_(frameOf(all.size())) > 0.5;
  result.objectLight = blurredWithin(objects, inside, 1 + 0.3 * std::sqrt(cv::countNonZero(inside)));
  for (cv::Mat3f* light : {&result.groundLight, &result.objectLight}) {
    forEachSample(all.size(), [&](int y, int x) {
      cv::Vec3f& own = (*light)(y, x);
      const double size = cv::norm(own, cv::NORM_INF);
      own *= lightExponent * reach_(y, x) * ramp(size, leastRatio, 2 * leastRatio) * mostRatio /
             std::max<double>(size, mostRatio);
    });
  }
  return result;
}

std::unique_ptr<inference::Relighter> loadRelighter(const std::optional<std::filesystem::path>& file) {
  const QByteArray bundled = QResource(":/builtin.safetensors").uncompressedData();
  const Bytes bytes = file ? readFile(*file) : Bytes(bundled.begin(), bundled.end());
  return inferring([&] {
    return std::make_unique<inference::Relighter>(bytes, file.value_or("the built-in weights").string());
  });
}

}  // namespace restage
