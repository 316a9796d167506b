#include "motion/ship_flight.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "motion/trig.hpp"
#include "world/whole_ticks.hpp"

namespace homing {
namespace {

/// A ship with gravity can stand on a slope of up to 45 degrees.
constexpr float kLeastGroundNormal = 0.707F;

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

/// Counts the boost down, or starts one. Returns whether it burns in this tick.
bool run_boost(std::int32_t& ticks_left, Stick stick, const ShipSpec& ship, int tick_rate) {
  if (ship.boost_speed == 0) {
    ticks_left = 0;
    return false;
  }
  const std::int64_t cooldown = ticks_covering(ship.boost_cooldown, tick_rate);
  if (ticks_left == 0 && (stick.buttons & kBoostButton) != 0) {
    const auto burn = std::max<std::int64_t>(ticks_covering(ship.boost_seconds, tick_rate), 1);
    ticks_left = static_cast<std::int32_t>(std::min<std::int64_t>(burn + cooldown, 1 << 30));
  }
  const bool burns = ticks_left > cooldown;
  ticks_left = std::max(ticks_left - 1, 0);
  return burns;
}

/// Strafing on both axes at once is no faster than on one.
glm::vec3 strafe_velocity(glm::quat rotation, const Controls& controls, float speed) {
  const glm::vec3 way(controls.strafe_right, controls.strafe_up, 0);
  return rotation * way * (speed / std::max(glm::length(way), 1.0F));
}

/// Engines chase the wished velocity, but hold a ship up only when its pilot asks to climb.
glm::vec3 accelerate(glm::vec3 velocity, glm::vec3 wish, const ShipSpec& ship, float dt) {
  velocity.y -= ship.gravity * dt;
  if (ship.gravity > 0 && wish.y <= 0) {
    wish.y = std::min(wish.y, velocity.y);
  }
  const float change = glm::distance(wish, velocity);
  const float most = ship.acceleration * dt;
  return most == 0 || change <= most ? wish : velocity + (wish - velocity) * (most / change);
}

}  // namespace

FlownShip fly_ship(const Pose& pose, Momentum momentum, Stick stick, const ShipSpec& ship,
                   int tick_rate, const Obstacles& obstacles) {
  const auto rate = static_cast<float>(tick_rate);
  const float dt = 1 / rate;
  const Controls controls = to_controls(stick);
  const glm::quat rotation = turn_ship(pose.rotation, controls, to_radians(ship.turn_rate) * dt);
  const bool boosts = run_boost(momentum.boost, stick, ship, tick_rate);
  const float speed = boosts ? ship.boost_speed : ship.speed * controls.throttle;

  glm::vec3 motion = nose_of(rotation) * (speed * dt);
  if (ship.strafe_speed > 0) {
    motion += strafe_velocity(rotation, controls, ship.strafe_speed * dt);
  }
  const bool has_inertia = ship.acceleration > 0 || ship.gravity > 0;
  if (has_inertia) {
    motion = accelerate(momentum.velocity, motion * rate, ship, dt) * dt;
  }

  Slide slide = obstacles.slide(pose.position, motion, ship.radius);
  const bool only_falls = ship.gravity > 0 && motion.x == 0 && motion.z == 0;
  if (only_falls && slide.first_normal.y >= kLeastGroundNormal) {
    slide.position = slide.first_stop;
    slide.kept = glm::vec3(0);
  }
  momentum.velocity = has_inertia ? slide.kept * rate : glm::vec3(0);
  return {{slide.position, rotation}, momentum, slide.impact * rate};
}

}  // namespace homing
