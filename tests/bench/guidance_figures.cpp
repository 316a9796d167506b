// Flies the real kernel for docs/guidance.md: draws the paths into an SVG file, and prints the
// table of hit rates.
//
//   guidance_figures docs/images/guidance-paths.svg

#include <fmt/os.h>

#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

constexpr int kPanelPixels = 300;
constexpr int kTitlePixels = 34;
constexpr int kLegendPixels = 96;
constexpr int kTrials = 2000;
constexpr std::array kLawNames{"slerp", "pursuit", "lead", "proportional"};
constexpr std::array kPathColours{"#0072b2", "#e69f00", "#009e73", "#cc79a7"};

struct Contender {
  const char* name;
  WeaponSpec weapon;
};

/// A chase in the horizontal plane, seen from above. The missile starts at the origin along +Z.
struct Panel {
  const char* title;
  glm::vec3 target;
  glm::vec3 velocity;
  glm::vec3 centre;
  float metres;  ///< Across the panel.
  std::vector<Contender> contenders;

  [[nodiscard]] glm::vec2 pixel(glm::vec3 point) const {
    const glm::vec3 offset = (point - centre) * (kPanelPixels / metres);
    return {kPanelPixels / 2.0F + offset.x, kTitlePixels + kPanelPixels / 2.0F - offset.z};
  }
};

void draw_line(fmt::ostream& svg, const Panel& panel, std::span<const glm::vec3> points,
               std::string_view style) {
  svg.print(R"(<polyline fill="none" stroke-linecap="round" {} points=")", style);
  for (std::size_t i = 0; i < points.size() + 2; i += 3) {
    const glm::vec2 pixel = panel.pixel(points[std::min(i, points.size() - 1)]);
    svg.print("{:.1f},{:.1f} ", pixel.x, pixel.y);
  }
  svg.print("\"/>\n");
}

void draw_dot(fmt::ostream& svg, glm::vec2 pixel, float radius, std::string_view colour) {
  svg.print("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{:.1f}\" fill=\"{}\"/>\n", pixel.x, pixel.y,
            radius, colour);
}

void draw_panel(fmt::ostream& svg, const Panel& panel) {
  svg.print("<text x=\"12\" y=\"22\" font-weight=\"bold\">{}</text>\n", panel.title);
  svg.print("<rect x=\"6\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"#f5f6f8\"/>\n", kTitlePixels,
            kPanelPixels - 12, kPanelPixels);

  float longest = 0;
  for (std::size_t i = 0; i < panel.contenders.size(); ++i) {
    const auto& [name, weapon] = panel.contenders[i];
    std::vector<glm::vec3> path{glm::vec3(0)};
    const std::optional<float> seconds =
        TestFlight(weapon).chase(panel.target, panel.velocity, &path);
    longest = std::max(longest, seconds.value_or(0));

    // The first is wider, so that it still shows where a later one flies the same path.
    draw_line(svg, panel, path,
              fmt::format(R"(stroke="{}" stroke-width="{}")", kPathColours[i], i == 0 ? 5 : 2));
    const float y = kTitlePixels + kPanelPixels + 20.0F * static_cast<float>(i + 1);
    draw_dot(svg, {18, y - 4}, 5, kPathColours[i]);
    svg.print("<text x=\"30\" y=\"{}\">{}: {}</text>\n", y, name,
              seconds ? fmt::format("hit after {:.2f} s", *seconds) : "no hit in 10 s");
  }

  const glm::vec3 end = panel.target + panel.velocity * longest;
  draw_line(svg, panel, std::array{panel.target, end}, R"(stroke="#555" stroke-dasharray="4 4")");
  draw_dot(svg, panel.pixel(panel.target), 0.5F * kPanelPixels / panel.metres, "#555");
  draw_dot(svg, panel.pixel(glm::vec3(0)), 4, "#000");
}

void draw_paths(const char* file) {
  std::vector<Contender> laws;
  laws.reserve(kAllLaws.size());
  for (const Law law : kAllLaws) {
    laws.push_back({kLawNames[static_cast<std::size_t>(law)], {.law = law}});
  }
  const std::array panels{
      Panel{"A target crossing at 4 m/s", {-5, 0, 15}, {4, 0, 0}, {3, 0, 8}, 20, laws},
      Panel{
          "A target crossing astern at 3 m/s", {4, 0, -5}, {-3, 0, 0}, {0.7F, 0, -1.7F}, 10, laws},
      Panel{"A still target 1.9 m abeam",
            {1.9F, 0, 0},
            glm::vec3(0),
            {2, 0, 1.3F},
            8,
            {{"slerp", {}}, {"with break_orbit", {.break_orbit = true}}}}};

  auto svg = fmt::output_file(file);
  svg.print(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
      kPanelPixels * panels.size(), kTitlePixels + kPanelPixels + kLegendPixels);
  for (std::size_t i = 0; i < panels.size(); ++i) {
    svg.print("<g transform=\"translate({} 0)\">\n", i * kPanelPixels);
    draw_panel(svg, panels[i]);
    svg.print("</g>\n");
  }
  svg.print("</svg>\n");
}

/// Targets start 10 to 30 m away in any direction, and fly straight in any direction.
void print_chases(const WeaponSpec& weapon, float target_speed) {
  SeededDraws draws(1);
  int hits = 0;
  double total_seconds = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const glm::vec3 direction = draws.direction();
    const glm::vec3 start = direction * draws.between(10, 30);
    if (const auto seconds = TestFlight(weapon).chase(start, draws.direction() * target_speed)) {
      ++hits;
      total_seconds += *seconds;
    }
  }
  fmt::print(" {:.1f}%, {:.1f} s |", 100.0 * hits / kTrials, total_seconds / std::max(hits, 1));
}

void print_hit_rates() {
  fmt::print(
      "| Law | Still, within 4 m | The same with `break_orbit` | Moving at 4 m/s | At 8 m/s |\n"
      "|---|---|---|---|---|\n");
  for (const Law law : kAllLaws) {
    fmt::print("| `{}` | {:.1f}% | {:.1f}% |", kLawNames[static_cast<std::size_t>(law)],
               100 * close_hit_rate({.law = law}, kTrials),
               100 * close_hit_rate({.law = law, .break_orbit = true}, kTrials));
    print_chases({.law = law}, 4);
    print_chases({.law = law}, 8);
    fmt::print("\n");
  }
}

}  // namespace
}  // namespace homing

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: guidance_figures FILE.svg\n", stderr);
    return 2;
  }
  homing::draw_paths(argv[1]);
  homing::print_hit_rates();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
