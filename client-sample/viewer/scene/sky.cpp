#include "viewer/scene/sky.hpp"

#include <cmath>
#include <glm/gtc/noise.hpp>
#include <random>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr int kNebulaCells = 96;  // Along the edge of a face.
constexpr int kNebulaPoints = kNebulaCells + 1;
constexpr std::size_t kStars = 4000;

/// From about 0 to 1.
float clouds(glm::vec3 point, int octaves) {
  float sum = 0.5F;
  for (float weight = 0.28F; octaves > 0; --octaves, weight *= 0.58F, point *= 2.1F) {
    sum += weight * glm::simplex(point);
  }
  return sum;
}

Colour paint_nebula(glm::vec3 direction) {
  const float off_band = glm::dot(direction, glm::vec3(0.36F, 0.9F, -0.24F));
  const float band = std::exp(-5 * off_band * off_band);
  const float density = glm::smoothstep(0.25F, 1.1F, clouds(direction * 1.7F, 5)) * (0.25F + band);
  const float warmth = glm::smoothstep(0.3F, 0.7F, clouds(direction * 0.9F + 7.0F, 1));
  const Colour gas = glm::mix(Colour(0.03F, 0.15F, 0.26F), Colour(0.2F, 0.06F, 0.24F), warmth);

  const float from_sun = 1 - glm::dot(direction, kSunward);
  const Colour sunlight = Colour(1, 0.7F, 0.42F) * (0.002F / (from_sun + 0.004F));
  return Colour(0.012F, 0.018F, 0.045F) * (1 + band) + gas * density + sunlight;
}

}  // namespace

std::vector<glm::vec3> scattered_directions(std::size_t count) {
  std::mt19937 random;
  std::normal_distribution<float> normal;
  std::vector<glm::vec3> directions(count);
  for (glm::vec3& direction : directions) {
    direction = glm::normalize(glm::vec3{normal(random), normal(random), normal(random)});
  }
  return directions;
}

Sky::Sky() {
  for (int face = 0; face < 6; ++face) {
    for (int v = 0; v < kNebulaPoints; ++v) {
      for (int u = 0; u < kNebulaPoints; ++u) {
        glm::vec3 direction(face < 3 ? 1 : -1);
        direction[(face + 1) % 3] = 2.0F * static_cast<float>(u) / kNebulaCells - 1;
        direction[(face + 2) % 3] = 2.0F * static_cast<float>(v) / kNebulaCells - 1;
        nebula_.push_back(paint_nebula(glm::normalize(direction)));
      }
    }
  }

  for (const glm::vec3 direction : scattered_directions(kStars)) {
    const float brightness = std::pow(static_cast<float>(stars_.size()) / kStars, 9.0F);
    const Colour colour = stars_.size() % 4 == 0 ? Colour(1, 0.85F, 0.7F) : Colour(0.75F, 0.85F, 1);
    stars_.push_back({direction, to_pixel(colour * (0.16F + 0.7F * brightness))});
  }
}

Colour Sky::nebula_towards(glm::vec3 direction) const {
  const glm::vec3 size = glm::abs(direction);
  const int wider = size.x > size.y ? 0 : 1;
  const int axis = size.z > size[wider] ? 2 : wider;
  const int face = direction[axis] > 0 ? axis : axis + 3;

  const glm::vec2 on_face =
      glm::vec2(direction[(axis + 1) % 3], direction[(axis + 2) % 3]) / size[axis];
  const glm::vec2 at = (on_face + 1.0F) * (kNebulaCells / 2.0F);
  const glm::ivec2 cell = glm::clamp(glm::ivec2(at), 0, kNebulaCells - 1);
  const glm::vec2 within = at - glm::vec2(cell);
  const Colour* const upper = &nebula_[(face * kNebulaPoints + cell.y) * kNebulaPoints + cell.x];
  const Colour* const lower = upper + kNebulaPoints;
  return glm::mix(glm::mix(upper[0], upper[1], within.x), glm::mix(lower[0], lower[1], within.x),
                  within.y);
}

void Sky::draw(Canvas& canvas, const Camera& camera) {
  haze_.fill(canvas.size(), [&](glm::vec2 pixel) { return nebula_towards(camera.ray(pixel)); });
  haze_.draw(canvas, Blend::cover);

  if (const glm::vec3 sun = camera.turn_to_view(kSunward); sun.z > kNearPlane) {
    canvas.glow(camera.to_screen(sun), camera.focal_length() * 0.07F, 0, to_pixel(kWhite));
  }
  for (const Star& star : stars_) {
    const glm::vec3 view = camera.turn_to_view(star.direction);
    if (camera.sees(view, 0)) {
      canvas.spark(camera.to_screen(view), 0, star.colour);
    }
  }
}

}  // namespace homing::viewer
