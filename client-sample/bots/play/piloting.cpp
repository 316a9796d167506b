#include "bots/play/piloting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <limits>
#include <numbers>

namespace homing::bots {
namespace {

constexpr float kLockMargin = 0.85F;

float angle_off_nose(const Pose& pose, glm::vec3 direction) {
  const glm::vec3 nose = nose_of(pose.rotation);
  return std::atan2(glm::length(glm::cross(nose, direction)), glm::dot(nose, direction));
}

}  // namespace

bool can_lock(const Pose& pose, glm::vec3 target, const WeaponSpec& weapon) {
  const glm::vec3 way = target - pose.position;
  const bool in_angle = weapon.lock_angle >= 180 ||
                        glm::degrees(angle_off_nose(pose, way)) <= kLockMargin * weapon.lock_angle;
  return in_angle && glm::length(way) <= kLockMargin * weapon.lock_range;
}

glm::vec3 dodge_direction(const Pose& pose, glm::vec3 missile) {
  const glm::vec3 approach = pose.position - missile;
  const glm::vec3 across = glm::cross(glm::cross(approach, nose_of(pose.rotation)), approach);
  return glm::length(across) > 1e-3F ? glm::normalize(across) : pose.rotation * glm::vec3(1, 0, 0);
}

glm::vec3 lead(glm::vec3 line, glm::vec3 velocity, glm::vec3 own_velocity,
               const WeaponSpec& weapon) {
  const glm::vec3 drift = velocity - own_velocity * weapon.inherit_velocity;

  // The least positive root of |line + drift * t| = speed * t. Without one it aims straight.
  const float a = glm::dot(drift, drift) - weapon.speed * weapon.speed;
  const float b = glm::dot(line, drift);
  const float c = glm::dot(line, line);
  const float divisor = b * b >= a * c ? std::sqrt(b * b - a * c) - b : 0;
  const float seconds = divisor > 0 ? std::min(c / divisor, weapon.lifetime) : 0;
  const glm::vec3 aim =
      line + drift * seconds + glm::vec3(0, weapon.gravity * seconds * seconds / 2, 0);
  return glm::length(aim) > 0 ? glm::normalize(aim) : glm::vec3(0, 0, 1);
}

float seconds_to_meet(glm::vec3 line, glm::vec3 closing) {
  const float approach = glm::dot(line, closing);
  return approach > 0 ? glm::dot(line, line) / approach : std::numeric_limits<float>::infinity();
}

bool passes_within(glm::vec3 line, glm::vec3 closing, float distance) {
  return glm::dot(line, closing) > 0 &&
         glm::length(glm::cross(line, closing)) <= distance * glm::length(closing);
}

glm::vec3 random_direction(Dice& dice) {
  const float height = dice.between(-1, 1);
  const float bearing = dice.between(0, 2 * std::numbers::pi_v<float>);
  const float radius = std::sqrt(1 - height * height);
  return {radius * std::cos(bearing), height, radius * std::sin(bearing)};
}

glm::vec3 away_from_walls(glm::vec3 heading, glm::vec3 position, const Level& level,
                          const ShipSpec& ship) {
  const float half = level.size / 2;
  const float limit = std::max(half - 2 * turn_radius(ship), half / 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(position[axis]) > limit && heading[axis] * position[axis] > 0) {
      heading[axis] = -heading[axis];
    }
  }
  return heading;
}

}  // namespace homing::bots
