#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace homing::bots {

struct Series {
  std::string label;
  std::vector<std::optional<double>> values;  ///< A missing value breaks the line.
};

/// An HTML figure with an SVG line chart of one or two series, whose values belong to `seconds`.
/// The title and the labels are not escaped.
std::string draw_chart(const std::string& title, std::span<const double> seconds,
                       const std::vector<Series>& lines);

}  // namespace homing::bots
