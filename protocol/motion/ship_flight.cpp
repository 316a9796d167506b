#include "motion/ship_flight.hpp"

#include <glm/geometric.hpp>

#include "motion/trig.hpp"

namespace homing {
namespace {

glm::quat turn_ship(glm::quat rotation, const Controls& controls, float full_turn_radians) {
  // Pitching and yawing at once swings the nose no faster than either alone.
  const float swing = std::sqrt(controls.pitch * controls.pitch + controls.yaw * controls.yaw);
  const float scale = 1 / std::max(swing, 1.0F);
  const glm::vec3 axis(-controls.pitch * scale, controls.yaw * scale, -controls.roll);
  const float length = glm::length(axis);
  const float half_angle = length * full_turn_radians / 2;
  if (half_angle == 0) {
    return rotation;
  }
  return glm::normalize(rotation *
                        glm::quat(cosine(half_angle), axis * (sine(half_angle) / length)));
}

}  // namespace

Pose fly_ship(const Pose& pose, Stick stick, const ShipSpec& ship, int tick_rate,
              const Obstacles& obstacles) {
  const float dt = 1 / static_cast<float>(tick_rate);
  const Controls controls = to_controls(stick);
  const glm::quat rotation = turn_ship(pose.rotation, controls, to_radians(ship.turn_rate) * dt);
  const glm::vec3 motion = nose_of(rotation) * (ship.speed * controls.throttle * dt);
  return {obstacles.slide(pose.position, motion, ship.radius), rotation};
}

}  // namespace homing
