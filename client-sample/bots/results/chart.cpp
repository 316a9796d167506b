#include "bots/results/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace homing::bots {
namespace {

constexpr double kChartWidth = 520;
constexpr double kChartHeight = 200;
constexpr double kPlotLeft = 52;
constexpr double kPlotRight = kChartWidth - 20;
constexpr double kPlotTop = 10;
constexpr double kPlotBottom = kChartHeight - 24;

/// Maps values from 0 up to a round number onto pixels.
struct Axis {
  double step;
  int steps;
  double from;
  double to;

  [[nodiscard]] double place(double value) const {
    return std::lerp(from, to, value / (step * steps));
  }
};

Axis axis_for(double most, int most_steps, double from, double to) {
  most = most > 0 ? most : 1;
  const double decade = std::pow(10, std::floor(std::log10(most / most_steps)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    step = factor * decade * most_steps >= most ? factor * decade : step;
  }
  return {step, static_cast<int>(std::ceil(most / step)), from, to};
}

std::string draw_grid(const Axis& x, const Axis& y) {
  std::string svg;
  for (int line = 0; line <= y.steps; ++line) {
    const double value = line * y.step;
    svg += fmt::format(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", kPlotLeft, y.place(value),
                       kPlotRight);
    svg += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{:g}</text>)", kPlotLeft - 6,
                       y.place(value) + 4, value);
  }
  for (int mark = 0; mark <= x.steps; ++mark) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)",
                       x.place(mark * x.step), kChartHeight - 6, mark * x.step);
  }
  return svg;
}

std::string draw_line(std::span<const double> seconds, const Series& line, const Axis& x,
                      const Axis& y) {
  std::string path;
  for (std::size_t index = 0; index < seconds.size(); ++index) {
    if (const auto value = line.values[index]) {
      // A stroke of no length makes a dot of a value that has no neighbour.
      const bool starts = index == 0 || !line.values[index - 1];
      path += fmt::format("{}{:.1f} {:.1f}{}", starts ? "M" : "L", x.place(seconds[index]),
                          y.place(*value), starts ? "h0" : "");
    }
  }
  return path;
}

/// Invisible columns whose tooltips give the exact values.
std::string draw_tooltips(std::span<const double> seconds, const std::vector<Series>& lines,
                          const Axis& x) {
  std::string svg;
  for (std::size_t index = 0; index < seconds.size(); ++index) {
    std::string tip = fmt::format("{:.0f} s", seconds[index]);
    for (const Series& line : lines) {
      if (const auto value = line.values[index]) {
        tip += fmt::format(", {} {:.1f}", line.label, *value);
      }
    }
    const double centre = x.place(seconds[index]);
    const double width = centre - x.place(index == 0 ? 0 : seconds[index - 1]);
    svg += fmt::format(
        R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}"><title>{}</title></rect>)",
        centre - width / 2, kPlotTop, width, kPlotBottom - kPlotTop, tip);
  }
  return svg;
}

}  // namespace

std::string draw_chart(const std::string& title, std::span<const double> seconds,
                       const std::vector<Series>& lines) {
  double most = 0;
  for (const Series& line : lines) {
    for (const auto value : line.values) {
      most = std::max(most, value.value_or(0));
    }
  }
  const Axis x = axis_for(seconds.empty() ? 0 : seconds.back(), 8, kPlotLeft, kPlotRight);
  const Axis y = axis_for(most, 5, kPlotBottom, kPlotTop);

  std::string legend;
  std::string svg = draw_grid(x, y);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    legend += fmt::format(R"(<span class="series{}">{}</span>)", index, lines[index].label);
    svg += fmt::format(R"(<path class="line series{}" d="{}"/>)", index,
                       draw_line(seconds, lines[index], x, y));
  }
  return fmt::format(R"(<figure><figcaption>{0}{1}</figcaption>)"
                     R"(<svg viewBox="0 0 {2} {3}" role="img" aria-label="{0}">{4}{5}</svg>)"
                     "</figure>\n",
                     title, legend, kChartWidth, kChartHeight, svg,
                     draw_tooltips(seconds, lines, x));
}

}  // namespace homing::bots
