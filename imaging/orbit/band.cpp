#include "imaging/orbit/band.h"

#include "imaging/draft/sampling.h"

namespace restage::orbit {
namespace {

using Triangle = Shot::Triangle;
using Colour = cv::v_float32x4;

constexpr float opaque = 0.99F;
constexpr float clear = 0.02F;

/// The four samples round a position, with the chart's border continued outward.
template <class Pixel>
struct Corners {
  [[gnu::always_inline]] Corners(const Reader<Pixel>& chart, const cv::Point2f& pixel) {
    const cv::Point2f at = chart.sampleOf(pixel);
    const float x = std::min(static_cast<float>(chart.pixels.cols - 1), std::max(0.F, at.x));
    const float y = std::min(static_cast<float>(chart.pixels.rows - 1), std::max(0.F, at.y));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    above = chart.pixels[top] + left;
    below = chart.pixels[std::min(top + 1, chart.pixels.rows - 1)] + left;
    right = left + 1 < chart.pixels.cols ? 1 : 0;
    across = x - static_cast<float>(left);
    down = y - static_cast<float>(top);
  }

  const Pixel* above;
  const Pixel* below;
  int right;
  float across;
  float down;
};

[[gnu::always_inline]] inline Colour mix(const Colour& a, const Colour& b, float share) {
  return cv::v_muladd(cv::v_sub(b, a), cv::v_setall_f32(share), a);
}

[[gnu::always_inline]] inline Colour read(const Reader<cv::Vec4f>& chart, const cv::Point2f& pixel) {
  const Corners at(chart, pixel);
  return mix(mix(cv::v_load(at.above->val), cv::v_load(at.above[at.right].val), at.across),
             mix(cv::v_load(at.below->val), cv::v_load(at.below[at.right].val), at.across), at.down);
}

[[gnu::always_inline]] inline float read(const Reader<uchar>& chart, const cv::Point2f& pixel) {
  const Corners at(chart, pixel);
  const float above = at.above[0] + (at.above[at.right] - at.above[0]) * at.across;
  const float below = at.below[0] + (at.below[at.right] - at.below[0]) * at.across;
  return (above + (below - above) * at.down) * (1.F / 255);
}

[[gnu::always_inline]] inline float readWithin(const Reader<uchar>& chart, const cv::Point2f& pixel) {
  return chart.bounds.contains(pixel) ? read(chart, pixel) : 0;
}

[[gnu::always_inline]] inline float valueOf(const Shot::Ramp& ramp, const cv::Point2f& offset) {
  return ramp.offset + ramp.x * offset.x + ramp.y * offset.y;
}

[[gnu::always_inline]] inline cv::Point2f sourceOf(const Triangle& triangle, const cv::Point2f& pixel) {
  const cv::Point2f offset = pixel - triangle.corners[0];
  const float scale = 1 / valueOf(triangle.source[2], offset);
  return {valueOf(triangle.source[0], offset) * scale, valueOf(triangle.source[1], offset) * scale};
}

class Band {
 public:
  Band(const Inks& inks, const View& view, const cv::Range& rows)
      : inks_(inks),
        rows_(rows),
        width_(view.size.width),
        origin_(view.toPhoto({0, 0})),
        step_(1 / view.scaleX(), 1 / view.scaleY()),
        solid_(static_cast<size_t>(width_) * rows.size()),
        soft_(solid_.size()) {}

  void rasterise(std::span<const Triangle* const> triangles) {
    triangles_ = triangles;
    // Solid ones first, so that the costlier edges are skipped wherever they are hidden.
    for (const Share covered : {Share::all, Share::some}) {
      for (size_t index = 0; index < triangles.size(); ++index) {
        if (triangles[index]->facet->covered == covered) rasterise(static_cast<int>(index));
      }
    }
  }

  void shade(Rendering& rendering) const {
    for (int y = rows_.start; y < rows_.end; ++y) {
      const Solid* solids = &solid_[(y - rows_.start) * width_];
      const Soft* softs = &soft_[(y - rows_.start) * width_];
      cv::Vec4f* colours = rendering.image[y];
      uchar* unseens = rendering.unseen[y];
      uchar* sheets = rendering.sheets[y];
      uchar* lackings = rendering.lacking[y];
      float* nearnesses = rendering.nearness[y];
      for (int x = 0; x < width_; ++x) {
        Sample sample = sampleOf(solids[x], {x, y});
        uchar lacking = sample.sheet;
        if (softs[x].nearness > solids[x].nearness) {
          const Sample over = sampleOf(softs[x], {x, y});
          const float alpha = softs[x].alpha;
          if (sample.unseen == 0) lacking = over.sheet;
          const Sample& most = alpha > 0.5F ? over : sample;
          sample = {mix(sample.colour, over.colour, alpha),
                    sample.unseen + (over.unseen - sample.unseen) * alpha, most.nearness, most.sheet};
        }
        cv::v_store(colours[x].val, sample.colour);
        unseens[x] = static_cast<uchar>(static_cast<int>(sample.unseen * 255 + 0.9F));
        sheets[x] = sample.sheet;
        lackings[x] = lacking;
        nearnesses[x] = sample.nearness;
      }
    }
  }

 private:
  struct Solid {
    float nearness = 0;
    int triangle = -1;
  };
  /// The nearest edge that covers only part of a sample.
  struct Soft : Solid {
    float alpha = 0;
  };
  struct Sample {
    Colour colour;
    float unseen;
    float nearness;
    uchar sheet;
  };

  cv::Point2f pixelOf(int x, int y) const { return {origin_.x + x * step_.x, origin_.y + y * step_.y}; }

  void rasterise(int index) {
    // Edges that run on from a longer one must overlap it, whatever the rounding.
    constexpr float slack = 0.02F;
    const Triangle& triangle = *triangles_[index];
    auto [a, b, c] = triangle.corners;
    for (cv::Point2f* corner : {&a, &b, &c})
      *corner = {(corner->x - origin_.x) / step_.x, (corner->y - origin_.y) / step_.y};
    if (a.y > b.y) std::swap(a, b);
    if (b.y > c.y) std::swap(b, c);
    if (a.y > b.y) std::swap(a, b);
    const auto slope = [](const cv::Point2f& from, const cv::Point2f& to) {
      return (to.x - from.x) / std::max(to.y - from.y, 1e-6F);
    };
    const float whole = slope(a, c);
    const float upper = slope(a, b);
    const float lower = slope(b, c);
    const int lastRow = cvFloor(std::min(c.y + slack, rows_.end - 1.F));
    for (int y = cvCeil(std::max(a.y - slack, static_cast<float>(rows_.start))); y <= lastRow; ++y) {
      float left = static_cast<float>(width_);
      float right = -1;
      for (const float near : {y - slack, y + slack}) {
        const float at = std::min(std::max(near, a.y), c.y);
        const float one = a.x + (at - a.y) * whole;
        const float other = at < b.y ? a.x + (at - a.y) * upper : b.x + (at - b.y) * lower;
        left = std::min({left, one, other});
        right = std::max({right, one, other});
      }
      span(index, y, cvCeil(std::max(left - slack, 0.F)), cvFloor(std::min(right + slack, width_ - 1.F)));
    }
  }

  [[gnu::always_inline]] void span(int index, int y, int first, int last) {
    const Triangle& triangle = *triangles_[index];
    const float start = valueOf(triangle.nearness, pixelOf(first, y) - triangle.corners[0]);
    const float step = triangle.nearness.x * step_.x;
    Solid* solids = &solid_[(y - rows_.start) * width_];
    const bool isSolid = triangle.facet->covered == Share::all;
    const Inks::OfSheet& sheet = inks_.sheets[triangle.facet->sheet];
    for (int x = first; x <= last; ++x) {
      const float nearness = start + step * static_cast<float>(x - first);
      if (nearness <= solids[x].nearness) continue;
      if (!isSolid) {
        const cv::Point2f source = sourceOf(triangle, pixelOf(x, y));
        const float alpha = std::max(readWithin(sheet.coverage, source), read(sheet.extension, source));
        if (alpha < opaque) {
          Soft& soft = soft_[(y - rows_.start) * width_ + x];
          if (alpha > clear && nearness > soft.nearness) soft = {{nearness, index}, alpha};
          continue;
        }
      }
      solids[x] = {nearness, index};
    }
  }

  [[gnu::always_inline]] Colour photoAt(const cv::Point2f& source) const {
    const cv::Mat4f& pixels = inks_.photo.pixels;
    if (inks_.sharp) {
      const cv::Point2f at = inks_.photo.sampleOf(source);
      if (at.x >= 1 && at.y >= 1 && at.x < pixels.cols - 2.F && at.y < pixels.rows - 2.F)
        return cv::v_load(sampleSharp(pixels, at).val);
    }
    return read(inks_.photo, source);
  }

  [[gnu::always_inline]] Sample sampleOf(const Solid& fragment, const cv::Point& at) const {
    const cv::Point2f pixel = pixelOf(at.x, at.y);
    const Inks::OfSheet* sheet = &inks_.nothing;
    Sample sample{cv::v_setzero_f32(), 1, fragment.nearness, Scenery::nothing};
    cv::Point2f source;
    float shown = 0;
    if (fragment.triangle >= 0) {
      const Triangle& triangle = *triangles_[fragment.triangle];
      const Facet& facet = *triangle.facet;
      source = sourceOf(triangle, pixel);
      sample.sheet = facet.sheet;
      sheet = &inks_.sheets[facet.sheet];
      shown = facet.seen == Share::all ? 1 : 0;
      if (facet.seen == Share::some) shown = readWithin(sheet->seen, source);
      if (shown < 1) shown = std::max(shown, readWithin(inks_.bared, source));
      if (shown > opaque) shown = 1;
      sample.unseen = 1 - shown;
    } else {
      const cv::Vec3f far = inks_.farFromView * cv::Vec3f(pixel.x, pixel.y, 1);
      source = cv::Point2f(far[0], far[1]) / std::max(far[2], 1e-3F);
    }
    if (shown > 0) sample.colour = photoAt(source);
    if (shown < 1) {
      const Infill* infill = sheet->infill;
      const bool filled =
          infill && infill->colours.bounds().contains(at) && infill->known(at - infill->colours.origin);
      const Colour other = filled ? cv::v_load(infill->colours.pixels(at - infill->colours.origin).val)
                                  : read(sheet->guess, source);
      sample.colour = mix(other, sample.colour, shown);
    }
    if (inks_.shade.bounds.contains(source))
      sample.colour = cv::v_mul(sample.colour, read(inks_.shade, source));
    return sample;
  }

  const Inks& inks_;
  cv::Range rows_;
  int width_;
  cv::Point2f origin_;
  cv::Point2f step_;
  std::span<const Triangle* const> triangles_;
  std::vector<Solid> solid_;
  std::vector<Soft> soft_;
};

}  // namespace

Inks::Inks(const Scenery& scenery, const Palette& palette, const Chart<cv::Vec4f>& photoPart,
           const cv::Matx33f& far)
    : photo(photoPart), bared(palette.bared), shade(palette.shade), farFromView(far), sharp(palette.sharp) {
  const auto infillOf = [&](size_t index) {
    const auto found =
        std::ranges::find_if(palette.infills, [&](const Infill& one) { return one.sheets[index]; });
    return found == palette.infills.end() ? nullptr : &*found;
  };
  for (const Sheet& sheet : scenery.sheets) {
    sheets.push_back({Reader(sheet.coverage), Reader(sheet.seen), Reader(sheet.extension),
                      Reader(sheet.guess), infillOf(sheets.size())});
  }
  nothing = {.guess = Reader(scenery.beyond), .infill = infillOf(Scenery::nothing)};
}

void renderBand(std::span<const Triangle* const> triangles, const Inks& inks, const View& view,
                const cv::Range& rows, Rendering& rendering) {
  Band band(inks, view, rows);
  band.rasterise(triangles);
  band.shade(rendering);
}

}  // namespace restage::orbit
