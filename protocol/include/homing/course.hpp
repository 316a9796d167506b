#pragma once

#include <glm/ext/vector_float3.hpp>
#include <optional>

namespace homing {

/// Where an autopilot takes a ship.
struct Course {
  std::optional<glm::vec3> to{};      ///< A point to stop at.
  glm::vec3 along{0};                 ///< Without one, a direction to fly at full speed.
  std::optional<glm::vec3> facing{};  ///< A direction for the nose of a ship that can strafe.
  bool boost = false;                 ///< Whenever the ship can, and would not crash.
};

}  // namespace homing
