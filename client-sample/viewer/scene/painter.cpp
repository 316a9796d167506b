#include "viewer/scene/painter.hpp"

#include <cmath>
#include <random>

namespace homing::viewer {
namespace {

/// Beams count as a little nearer than they are, so that a face does not hide one that lies on it.
constexpr float kBeamNearnessBias = 1.01F;

constexpr float kMaxBeamPixels = 9;
constexpr float kMinGlowPixels = 2.2F;
constexpr float kMaxGlowPixels = 220;

}  // namespace

void Painter::beam(BeamEnd from, BeamEnd to, Colour colour) {
  const float near_plane = camera_.near_plane() * kBeamNearnessBias;
  from.at = camera_.to_view(from.at);
  to.at = camera_.to_view(to.at);
  if (from.at.z < to.at.z) {
    std::swap(from, to);
  }
  if (from.at.z <= near_plane || from.strength + to.strength <= 0 ||
      !camera_.sees(from.at, glm::distance(from.at, to.at) + from.width)) {
    return;
  }
  if (to.at.z < near_plane) {
    to.at = glm::mix(from.at, to.at, (near_plane - from.at.z) / (to.at.z - from.at.z));
  }
  const auto on_screen = [&](const BeamEnd& end) {
    return LineEnd{{camera_.to_screen(end.at), near_plane / end.at.z},
                   {colour * end.strength, 0},
                   std::clamp(end.width * camera_.focal_length() / end.at.z, 1.0F, kMaxBeamPixels)};
  };
  canvas_.line(on_screen(from), on_screen(to));
}

void Painter::glow(glm::vec3 centre, float radius, Colour colour) {
  const glm::vec3 view = camera_.to_view(centre);
  if (view.z < camera_.near_plane() || !camera_.sees(view, radius)) {
    return;
  }
  const float size = radius * camera_.focal_length() / view.z;
  const float nearness = camera_.near_plane() / std::max(view.z - radius / 2, camera_.near_plane());
  canvas_.glow({camera_.to_screen(view), nearness},
               std::clamp(size, kMinGlowPixels, kMaxGlowPixels),
               colour * std::clamp(size / kMinGlowPixels, 0.55F, 1.0F));
}

void Painter::ring(const Pose& pose, float radius, float width, Colour colour) {
  const int sides = static_cast<int>(std::clamp(pixels(pose.position, radius), 8.0F, 48.0F));
  const auto point = [&](int side) {
    const float angle = glm::two_pi<float>() * static_cast<float>(side) / static_cast<float>(sides);
    const glm::vec3 way(std::cos(angle), std::sin(angle), 0);
    return BeamEnd{pose.position + pose.rotation * way * radius, 1, width};
  };
  for (int side = 0; side < sides; ++side) {
    beam(point(side), point(side + 1), colour);
  }
}

glm::vec3 scattered_direction(std::size_t number) {
  static const auto directions = [] {
    std::mt19937 random;  // With its default seed, so that the stars stay where they are.
    std::normal_distribution<float> normal;
    std::vector<glm::vec3> all(3001);
    for (glm::vec3& direction : all) {
      direction = glm::normalize(glm::vec3{normal(random), normal(random), normal(random)});
    }
    return all;
  }();
  return directions[number % directions.size()];
}

}  // namespace homing::viewer
