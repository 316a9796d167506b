#pragma once

#include "unit/motion/test_flight.hpp"

namespace homing {

/// Spheres and boxes in turn, each up to `largest` across.
inline Level scattered_level(SeededDraws& draws, float size, int obstacles, float largest) {
  Level level{.size = size};
  for (int i = 0; i < obstacles / 2; ++i) {
    level.spheres.push_back({draws.in_cube(size / 2), draws.between(0.05F, largest / 2)});
    level.boxes.push_back(
        {draws.in_cube(size / 2), glm::abs(draws.in_cube(largest)) + 0.01F, draws.rotation()});
  }
  return level;
}

/// The distance to the nearest obstacle, without any of the code under test.
inline double clearance_in(const Level& level, glm::dvec3 point) {
  double least = 1e30;
  for (const Sphere& sphere : level.spheres) {
    least = std::min(least, glm::distance(point, glm::dvec3(sphere.centre)) - sphere.radius);
  }
  for (const Box& box : level.boxes) {
    const glm::dvec3 local =
        glm::conjugate(glm::normalize(glm::dquat(box.rotation))) * (point - glm::dvec3(box.centre));
    least =
        std::min(least, glm::length(glm::max(glm::abs(local) - glm::dvec3(box.size) / 2.0, 0.0)));
  }
  return least;
}

}  // namespace homing
