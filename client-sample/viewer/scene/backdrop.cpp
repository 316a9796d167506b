#include "viewer/scene/backdrop.hpp"

#include <cmath>
#include <glm/gtc/noise.hpp>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr Colour kHorizon{0.47F, 0.5F, 0.6F};
constexpr Colour kGridColour{0.16F, 0.47F, 0.78F};
constexpr int kStars = 3000;
constexpr int kGridCells = 16;
constexpr int kFloorSide = 4;

/// From about 0 to 1.
float clouds(glm::vec3 point, int octaves) {
  float sum = 0.5F;
  for (float weight = 0.28F; octaves > 0; --octaves, weight *= 0.58F, point *= 2.1F) {
    sum += weight * glm::simplex(point);
  }
  return sum;
}

Colour nebula_towards(glm::vec3 direction) {
  const float off_band = glm::dot(direction, glm::vec3(0.36F, 0.9F, -0.24F));
  const float band = std::exp(-5 * off_band * off_band);
  const float density = glm::smoothstep(0.25F, 1.1F, clouds(direction * 1.7F, 3)) * (0.25F + band);
  const float warmth = glm::smoothstep(0.3F, 0.7F, clouds(direction * 0.9F + 7.0F, 1));
  const Colour gas = glm::mix(Colour(0.03F, 0.15F, 0.26F), Colour(0.2F, 0.06F, 0.24F), warmth);
  const Colour sunlight = kAmber * (0.002F / (1.008F - glm::dot(direction, kSunward)));
  return Colour(0.012F, 0.018F, 0.045F) * (1 + band) + gas * density + sunlight;
}

Colour evening_towards(glm::vec3 direction) {
  const float height = std::max(direction.y, 0.0F);
  const float cover = glm::smoothstep(0.5F, 0.95F, clouds(direction * glm::vec3(2, 7, 2), 3));
  const Colour clear =
      glm::mix(Colour(0.05F, 0.12F, 0.3F), Colour(0.17F, 0.32F, 0.56F), 1 - height);
  const Colour sunlight = kAmber * (0.008F / (1.02F - glm::dot(direction, kSunward)));
  const Colour sky = glm::mix(clear, Colour(0.7F, 0.55F, 0.55F), 0.7F * cover) + sunlight;
  return glm::mix(sky, kHorizon, std::exp(-7 * height));
}

/// Sides 0 to 2 are at +X, +Y and +Z, and the rest are opposite. A wall shows only from near.
void draw_grid(Painter& painter, float size, int side) {
  const auto point = [&](int u, int v, bool is_edge) {
    glm::vec3 at(side < 3 ? size / 2 : -size / 2);
    at[(side + 1) % 3] = size * (static_cast<float>(u) / kGridCells - 0.5F);
    at[(side + 2) % 3] = size * (static_cast<float>(v) / kGridCells - 0.5F);
    const float away = glm::distance(at, painter.camera().eye()) / size;
    const float floor_glow = side == kFloorSide ? 0.55F / (1 + 1.5F * away * away) : 0;
    return BeamEnd{at, std::max({0.4F - 1.7F * away, floor_glow, is_edge ? 0.13F : 0})};
  };
  for (int line = 0; line <= kGridCells; ++line) {
    const bool is_edge = line % kGridCells == 0;
    for (int cell = 0; cell < kGridCells; ++cell) {
      painter.beam(point(line, cell, is_edge), point(line, cell + 1, is_edge), kGridColour);
      painter.beam(point(cell, line, is_edge), point(cell + 1, line, is_edge), kGridColour);
    }
  }
}

/// Specks that hang around the camera, and show its motion.
void draw_dust(Painter& painter, float unit) {
  const float span = unit * 48;
  const glm::vec3 eye = painter.camera().eye();
  for (int speck = 0; speck < 400; ++speck) {
    // The specks fill a cube that repeats for ever; this is the copy nearest the camera.
    const glm::vec3 offset = glm::fract(scattered_direction(speck) * 37.0F - eye / span) - 0.5F;
    if (const float brightness = 0.5F - glm::length(offset); brightness > 0) {
      painter.glow(eye + offset * span, unit * 0.035F, Colour(0.9F, 1.2F, 1.6F) * brightness);
    }
  }
}

}  // namespace

Backdrop::Backdrop(const Level& level) : has_air_(level.mesh != nullptr) {
  for (auto& [direction, material] : dome_.vertices) {
    material.colour = has_air_ ? evening_towards(direction) : nebula_towards(direction);
  }
}

Colour Backdrop::fog() const {
  return has_air_ ? kHorizon : Colour(0.05F, 0.07F, 0.14F);
}

void Backdrop::draw(Canvas& canvas, const Camera& camera, const RoomSpec& room) const {
  draw_sky(canvas, camera);
  Painter painter(canvas, camera);
  for (int side = 0; side < 6; ++side) {
    if (!has_air_ || side != kFloorSide) {
      draw_grid(painter, room.level.size, side);
    }
  }
  draw_dust(painter, room_unit(room));
}

void Backdrop::draw_sky(Canvas& canvas, const Camera& camera) const {
  const auto corner = [&](std::size_t i) {
    const auto& [direction, material] = dome_.vertices[i];
    return Canvas::Corner{{camera.to_screen(camera.turn_to_view(direction)), 0},
                          paint(material.colour, 1)};
  };
  // These are directions, and the camera's test of what it sees is for things at a distance.
  const float far_off = 1000 * camera.near_plane();
  for (std::size_t i = 0; i < dome_.vertices.size(); i += 3) {
    const glm::vec3 view = camera.turn_to_view(dome_.vertices[i].at);
    if (view.z > 0.1F && camera.sees(view * far_off, 0.09F * far_off)) {
      canvas.triangle(corner(i), corner(i + 1), corner(i + 2));
    }
  }
  for (int star = 0; star <= kStars; ++star) {
    const bool is_sun = star == kStars;
    const glm::vec3 direction = is_sun ? kSunward : scattered_direction(star);
    const glm::vec3 view = camera.turn_to_view(direction);
    const float brightness = 0.16F + 0.8F * std::pow(static_cast<float>(star) / kStars, 9.0F);
    if (camera.sees(view * far_off, 0.07F * far_off) && (!has_air_ || is_sun)) {
      canvas.glow({camera.to_screen(view), 0}, is_sun ? camera.focal_length() * 0.07F : 1.5F,
                  (star % 4 == 0 ? Colour(1, 0.9F, 0.75F) : kPale) * brightness);
    }
  }
}

}  // namespace homing::viewer
