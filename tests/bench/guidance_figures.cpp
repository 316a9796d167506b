// Draws the pictures of docs/guidance.md into docs/images, and prints its table of hit rates. Each
// recipe is read from the page and played in a real match. It takes no arguments.

#include <fmt/os.h>

#include <set>

#include "unit/arena/cookbook.hpp"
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

fmt::ostream begin_svg(const std::filesystem::path& file, float width, float height) {
  fmt::ostream svg = fmt::output_file(file.string());
  svg.print(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" "
      "viewBox=\"0 0 {0:.0f} {1:.0f}\" font-family=\"sans-serif\" font-size=\"13\">\n"
      "<rect width=\"{0:.0f}\" height=\"{1:.0f}\" fill=\"#fff\"/>\n",
      width, height);
  return svg;
}

void draw_line(fmt::ostream& svg, const auto& panel, std::span<const glm::vec3> points,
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

void draw_laws() {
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

  fmt::ostream svg =
      begin_svg(cookbook::docs_folder() / "images/guidance-paths.svg", kPanelPixels * panels.size(),
                kTitlePixels + kPanelPixels + kLegendPixels);
  for (std::size_t i = 0; i < panels.size(); ++i) {
    svg.print("<g transform=\"translate({} 0)\">\n", i * kPanelPixels);
    draw_panel(svg, panels[i]);
    svg.print("</g>\n");
  }
  svg.print("</svg>\n");
}

/// A recipe's flight, from above or from the side, with +X to the right. All have one scale.
class RecipePicture {
 public:
  explicit RecipePicture(const cookbook::Demo& demo) : demo_(demo), flight_(demo) {
    for (const auto& [id, path] : flight_.paths) {
      include(path.points);
    }
    for (const auto& [id, points] : flight_.ship_paths) {
      include(points);
    }
  }

  void draw() const {
    const float legend = (high_.y - low_.y) * kPixelsPerMetre + 22;
    fmt::ostream svg = begin_svg(cookbook::picture_of(demo_), kWidth, legend + 10);
    svg.print("<desc><![CDATA[{}]]></desc>\n", cookbook::recipe_for(demo_));
    draw_box(svg, {0, 0}, {kWidth, legend - 22}, "#f5f6f8");
    for (const Box& box : demo_.boxes) {
      const glm::vec3 half = box.size * glm::vec3(0.5F, -0.5F, -0.5F);
      draw_box(svg, pixel(box.centre - half), pixel(box.centre + half), "#d5d8dd");
    }
    draw_blasts(svg);
    draw_ships(svg);
    draw_missiles(svg);
    draw_legend(svg, legend);
    svg.print("</svg>\n");
  }

  [[nodiscard]] glm::vec2 pixel(glm::vec3 point) const {
    const glm::vec2 metres = flat(point) - glm::vec2((low_.x + high_.x) / 2, high_.y);
    return {kWidth / 2 + metres.x * kPixelsPerMetre, -metres.y * kPixelsPerMetre};
  }

 private:
  static constexpr float kWidth = 640;
  static constexpr float kPixelsPerMetre = 15;

  struct Mark {
    EventType type;
    const char* name;
    const char* colour;
  };
  static constexpr std::array kMarks{Mark{EventType::hit, "hit", "#d11"},
                                     Mark{EventType::split, "split", "#000"},
                                     Mark{EventType::decoyed, "decoyed", "#80c"},
                                     Mark{EventType::intercepted, "intercepted", "#d11"}};

  [[nodiscard]] glm::vec2 flat(glm::vec3 point) const {
    return {point.x, demo_.is_side_view ? point.y : point.z};
  }

  [[nodiscard]] const WeaponSpec& weapon(WeaponIndex index) const {
    return flight_.stage.arena().room().weapons[index];
  }

  void include(std::span<const glm::vec3> points) {
    constexpr float kMarginMetres = 1.6F;
    for (const glm::vec3 point : points) {
      low_ = glm::min(low_, flat(point) - kMarginMetres);
      high_ = glm::max(high_, flat(point) + kMarginMetres);
    }
  }

  static void draw_box(fmt::ostream& svg, glm::vec2 low, glm::vec2 high, const char* colour) {
    svg.print("<path d=\"M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z\" fill=\"{}\"/>\n", low.x, low.y,
              high.x, high.y, low.x, colour);
  }

  void draw_blasts(fmt::ostream& svg) const {
    for (const EventType type : {EventType::hit, EventType::blocked, EventType::detonated}) {
      for (const Event& end : flight_.stage.all(type)) {
        if (const float radius = weapon(end.weapon).blast_radius; radius > 0) {
          draw_dot(svg, pixel(end.position), radius * kPixelsPerMetre, "rgba(221,17,17,0.1)");
        }
      }
    }
  }

  void draw_ships(fmt::ostream& svg) const {
    for (const auto& [id, points] : flight_.ship_paths) {
      draw_line(svg, *this, points, R"(stroke="#555" stroke-dasharray="4 4")");
      draw_dot(svg, pixel(points.back()), flight_.stage.ship(id).spec.radius * kPixelsPerMetre,
               "#555");
    }
  }

  void draw_missiles(fmt::ostream& svg) const {
    for (const auto& [id, path] : flight_.paths) {
      const char* colour = kPathColours.at(path.weapon);
      draw_line(svg, *this, path.points, fmt::format(R"(stroke="{}" stroke-width="1.5")", colour));
      draw_dot(svg, pixel(path.points.front()), 2.5F, colour);
    }
    for (const Mark& mark : kMarks) {
      for (const Event& event : flight_.stage.all(mark.type)) {
        draw_ring(svg, pixel(event.position), mark.colour);
      }
    }
  }

  static void draw_ring(fmt::ostream& svg, glm::vec2 pixel, const char* colour) {
    svg.print(
        "<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4\" fill=\"none\" stroke=\"{}\" "
        "stroke-width=\"1.5\"/>\n",
        pixel.x, pixel.y, colour);
  }

  void draw_legend(fmt::ostream& svg, float y) const {
    draw_box(svg, {0, y - 22}, {kWidth, y + 11}, "#fff");
    float x = 10;
    const auto label = [&](const std::string& text) {
      svg.print("<text x=\"{:.0f}\" y=\"{:.0f}\">{}</text>\n", x + 10, y, text);
      x += 34 + 7 * static_cast<float>(text.size());
    };

    std::set<WeaponIndex> flown;
    for (const auto& [id, path] : flight_.paths) {
      flown.insert(path.weapon);
    }
    for (const WeaponIndex index : flown) {
      draw_dot(svg, {x, y - 4}, 5, kPathColours.at(index));
      label(weapon(index).name);
    }
    for (const Mark& mark : kMarks) {
      if (const std::size_t count = flight_.stage.all(mark.type).size(); count > 0) {
        draw_ring(svg, {x, y - 4}, mark.colour);
        label(fmt::format("{} {}", count, mark.name));
      }
    }

    const float bar = kWidth - 10 - 5 * kPixelsPerMetre;
    draw_box(svg, {bar, y - 5}, {kWidth - 10, y - 3}, "#000");
    svg.print("<text x=\"{:.0f}\" y=\"{:.0f}\" text-anchor=\"end\">From {}, 5 m</text>\n", bar - 6,
              y, demo_.is_side_view ? "the side" : "above");
  }

  cookbook::Demo demo_;
  cookbook::Flight flight_;
  glm::vec2 low_{std::numeric_limits<float>::max()};
  glm::vec2 high_{std::numeric_limits<float>::lowest()};
};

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

int main(int argc, char** /*argv*/) try {
  if (argc != 1) {
    std::fputs("guidance_figures takes no arguments. It writes into docs/images.\n", stderr);
    return 2;
  }
  for (const homing::cookbook::Demo& demo : homing::cookbook::demos()) {
    homing::RecipePicture(demo).draw();
  }
  homing::draw_laws();
  homing::print_hit_rates();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
