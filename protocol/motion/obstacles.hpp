#pragma once

#include <optional>

#include "homing/specs.hpp"

namespace homing {

/// A level's spheres and boxes, indexed for queries.
class Obstacles {
 public:
  explicit Obstacles(const Level& level);

  /// The share of the way, from 0 to 1, at which a moving ball first touches an obstacle.
  [[nodiscard]] std::optional<float> sweep(glm::vec3 from, glm::vec3 to, float radius) const;
};

}  // namespace homing
