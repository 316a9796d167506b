#include "viewer/scene/level.hpp"

#include "viewer/scene/sky.hpp"

namespace homing::viewer {
namespace {

constexpr Colour kObstacleTint{0.35F, 0.65F, 1};
constexpr Pixel kGridPixel = 0x2878C8;
constexpr int kGridCells = 16;
constexpr int kFloorSide = 4;

/// Sides 0 to 2 are at +X, +Y and +Z, and the rest are opposite.
void draw_grid(Painter& painter, float size, int side) {
  const auto point = [&](int u, int v, bool is_edge) {
    glm::vec3 at(side < 3 ? size / 2 : -size / 2);
    at[(side + 1) % 3] = size * (static_cast<float>(u) / kGridCells - 0.5F);
    at[(side + 2) % 3] = size * (static_cast<float>(v) / kGridCells - 0.5F);

    const float away = glm::distance(at, painter.camera().eye()) / size;
    const float near_glow = std::max(0.0F, 0.4F - 1.7F * away);
    const float floor_glow = side == kFloorSide ? 0.55F / (1 + 1.5F * away * away) : 0;
    return BeamEnd{at, std::max({near_glow, floor_glow, is_edge ? 0.13F : 0})};
  };
  const auto draw = [&](const BeamEnd& from, const BeamEnd& to) {
    if (from.strength + to.strength > 0) {
      painter.beam(from, to, kGridPixel);
    }
  };

  for (int line = 0; line <= kGridCells; ++line) {
    const bool is_edge = line % kGridCells == 0;
    for (int cell = 0; cell < kGridCells; ++cell) {
      const BeamEnd crossing = point(line, cell, is_edge);
      painter.glow(crossing.at, 0, kObstacleTint * 0.6F);
      draw(crossing, point(line, cell + 1, is_edge));
      draw(point(cell, line, is_edge), point(cell + 1, line, is_edge));
    }
  }
}

}  // namespace

void draw_obstacles(Painter& painter, const Level& level) {
  for (const Sphere& sphere : level.spheres) {
    painter.solid(ball_model(painter.pixels(sphere.centre, sphere.radius)), {sphere.centre},
                  glm::vec3(sphere.radius), kObstacleTint);
  }
  for (const Box& box : level.boxes) {
    painter.solid(cube_model(painter.pixels(box.centre, glm::length(box.size) / 2)),
                  {box.centre, box.rotation}, box.size / 2.0F, kObstacleTint);
  }
}

void draw_bounds(Painter& painter, const Level& level) {
  for (int side = 0; side < 6; ++side) {
    draw_grid(painter, level.size, side);
  }
}

void draw_dust(Painter& painter, float ship_radius) {
  static const std::vector<glm::vec3> seeds = scattered_directions(400);
  const float span = ship_radius * 48;
  const glm::vec3 eye = painter.camera().eye();
  for (const glm::vec3 seed : seeds) {
    // The specks fill a cube that repeats for ever; this is the copy nearest the camera.
    const glm::vec3 offset = glm::fract(seed * 37.0F - eye / span) - 0.5F;
    const float brightness = 0.5F - glm::length(offset);
    if (brightness > 0) {
      painter.glow(eye + offset * span, ship_radius * 0.035F,
                   Colour(0.9F, 1.2F, 1.6F) * brightness);
    }
  }
}

}  // namespace homing::viewer
