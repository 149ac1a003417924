#include <format>
#include <numeric>

#include "training/train/lessons.h"

namespace restage {
namespace {

using Series = std::vector<std::pair<int, double>>;

/// One panel of 640 by 220, with its range and its name.
std::string panelOf(const Series& series, int steps, int top, const char* name) {
  if (series.empty()) return "";
  const auto [least, most] = std::ranges::minmax(series | std::views::values);
  std::string points;
  for (const auto& [step, value] : series)
    points += std::format("{:.1f},{:.1f} ", 70 + 550.0 * step / steps,
                          190 - 160 * (value - least) / std::max(most - least, 1e-12));
  return std::format(R"svg(<g transform="translate(0,{})"><path d="M70,30V190H620" fill="none" stroke="#999"/>
<polyline points="{}" fill="none" stroke="#1a6fc4" stroke-width="1.5"/><text x="70" y="20">{}</text>
<g text-anchor="end"><text x="64" y="34">{:.4g}</text><text x="64" y="194">{:.4g}</text><text x="620" y="208">step {}</text></g></g>
)svg",
                     top, points, name, most, least, steps);
}

}  // namespace

std::string curveSvg(const training::Milestone& milestone) {
  constexpr int mostPoints = 200;
  Series means;
  for (int step = 0; const auto run : milestone.losses | std::views::chunk(milestone.step / mostPoints + 1))
    means.emplace_back(step += static_cast<int>(run.size()),
                       std::reduce(run.begin(), run.end(), 0.0) / static_cast<double>(run.size()));
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{}{}</svg>
)",
      milestone.scores.empty() ? 220 : 440, panelOf(means, milestone.step, 0, "Loss"),
      panelOf(milestone.scores, milestone.step, 220, "Validation score"));
}

std::string curveCsv(const training::Milestone& milestone) {
  const std::map<int, double> scores(milestone.scores.begin(), milestone.scores.end());
  std::string text = "step,loss,validation\n";
  for (int step = 1; step <= milestone.step; ++step)
    text += std::format("{},{},{}\n", step, milestone.losses[step - 1],
                        scores.contains(step) ? std::format("{}", scores.at(step)) : "");
  return text;
}

}  // namespace restage
