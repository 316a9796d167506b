#include "piloting/navigation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "motion/ship_flight.hpp"
#include "motion/trig.hpp"

namespace homing {
namespace {

constexpr glm::vec3 kUp(0, 1, 0);

/// The stick is set to close an angle in this time. Less would overshoot at 150 ms round trip.
constexpr float kSettlingSeconds = 0.5F;
constexpr float kLeastThrottle = 0.05F;

/// The last stretch to a point is flown in this time, which is well over any lag.
constexpr float kArrivalSeconds = 1;

/// A course is tried out in the real flight model, but in these long ticks.
constexpr int kTrialTickRate = 5;
constexpr float kLongestTrialSeconds = 4;

/// The trial's ship is larger by the way that it flies in this time, to allow for what is unknown.
constexpr float kMarginSeconds = 0.08F;

/// Degrees up from the horizon, and to the right of the course. The smallest changes come first.
constexpr std::array<std::array<float, 2>, 11> kDetours{{{0, 0},
                                                         {15, 0},
                                                         {35, 0},
                                                         {10, 45},
                                                         {10, -45},
                                                         {60, 0},
                                                         {10, 90},
                                                         {10, -90},
                                                         {89, 0},
                                                         {-30, 0},
                                                         {10, 180}}};

glm::vec3 unit_or(glm::vec3 vector, glm::vec3 otherwise) {
  return glm::length(vector) > 1e-3F ? glm::normalize(vector) : otherwise;
}

glm::vec3 level_part(glm::vec3 vector) {
  return {vector.x, 0, vector.z};
}

glm::vec3 wanted_velocity(const Craft& craft, const Course& course) {
  const ShipSpec& ship = craft.spec;
  float speed = std::max(ship.speed, ship.strafe_speed);
  if (!course.to) {
    return unit_or(course.along, glm::vec3(0)) * speed;
  }
  const glm::vec3 way = *course.to - craft.pose.position;
  if (ship.strafe_speed == 0) {
    speed *= steer_to(craft.pose, *course.to, ship).throttle;
  }
  speed = std::min(speed, glm::length(way) / kArrivalSeconds);
  if (ship.acceleration > 0) {
    // At this speed, half of its acceleration would stop it in time.
    speed = std::min(speed, std::sqrt(ship.acceleration * glm::length(way)));
  }
  return unit_or(way, glm::vec3(0)) * speed;
}

/// A ship with gravity either climbs or falls freely, so it hovers and sinks by doing both in turn.
glm::vec3 with_lift(glm::vec3 wish, const Craft& craft) {
  const ShipSpec& ship = craft.spec;
  const float fall = ship.gravity * (craft.lag_seconds + kSecondsBetweenSteerings);
  if (ship.gravity > 0 && craft.velocity.y - fall < wish.y) {
    const float least = 0.05F * (glm::length(level_part(wish)) + ship.speed / 4);
    wish.y = std::max(wish.y, least);
  }
  return wish;
}

/// For a ship that strafes. None has reverse thrust, so it turns side on to a `way` that lies
/// behind the course's `facing`.
glm::vec3 wanted_nose(const Craft& craft, const Course& course, glm::vec3 way) {
  const glm::vec3 nose = nose_of(craft.pose.rotation);
  if (glm::length(way) <= craft.spec.strafe_speed / 10) {
    return course.facing.value_or(nose);
  }
  const glm::vec3 ahead = glm::normalize(way);
  const glm::vec3 facing = unit_or(course.facing.value_or(ahead), nose);
  if (glm::dot(facing, ahead) > -0.7F) {
    return facing;
  }
  return unit_or(nose - ahead * glm::dot(nose, ahead), craft.pose.rotation * glm::vec3(1, 0, 0));
}

/// Splits `wish` between the throttle and the strafe, and slows it to what they can give.
void set_thrust(Controls& controls, glm::vec3 wish, const Craft& craft) {
  const ShipSpec& ship = craft.spec;
  const glm::vec3 local = glm::conjugate(craft.pose.rotation) * wish;
  const glm::vec2 strafe = glm::vec2(local) / ship.strafe_speed;
  const float throttle = ship.speed > 0 ? std::max(local.z, 0.0F) / ship.speed : 0;
  const float excess = std::max({glm::length(strafe), throttle, 1.0F});
  controls.strafe_right = strafe.x / excess;
  controls.strafe_up = strafe.y / excess;
  controls.throttle = throttle / excess;
}

/// A touch, or for a ship with gravity a landing.
float harmless_impact(const ShipSpec& ship) {
  return 1 + ship.gravity * 2 / kTrialTickRate;
}

/// The speed of the worst crash that the ship would soon have on `course`.
float try_out(Craft craft, const Course& course, const Obstacles& obstacles) {
  ShipSpec large = craft.spec;
  const float speed = glm::length(craft.velocity);
  large.radius += speed * kMarginSeconds;

  // It looks as far ahead as it needs to turn away or to stop.
  const float turning = 90 / std::max(large.turn_rate, 1.0F);
  const float braking = large.acceleration > 0 ? speed / large.acceleration : 0;
  const float seconds =
      std::min(craft.lag_seconds + 1 + std::max(turning, braking), kLongestTrialSeconds);

  Momentum momentum{craft.velocity,
                    static_cast<int>(std::ceil(craft.boost_cooldown * kTrialTickRate))};
  float worst = 0;
  for (int tick = 0; tick < static_cast<int>(seconds * kTrialTickRate); ++tick) {
    const bool is_heard = static_cast<float>(tick) >= craft.lag_seconds * kTrialTickRate - 0.5F;
    const Stick stick = to_stick(is_heard ? steer_for(craft, course) : craft.held);
    const FlownShip flown = fly_ship(craft.pose, momentum, stick, large, kTrialTickRate, obstacles);
    worst = is_heard ? std::max(worst, flown.impact_speed) : worst;
    craft.velocity = (flown.pose.position - craft.pose.position) * float{kTrialTickRate};
    craft.pose = flown.pose;
    momentum = flown.momentum;
  }
  return worst;
}

}  // namespace

float turn_radius(const ShipSpec& ship) {
  return ship.speed / glm::radians(std::max(ship.turn_rate, 1.0F));
}

bool is_valid(const Course& course) {
  const auto size = [](glm::vec3 vector) { return glm::dot(vector, vector); };
  return std::isfinite(size(course.to.value_or(kUp)) + size(course.along) +
                       size(course.facing.value_or(kUp)));
}

Controls steer_along(const Pose& pose, glm::vec3 direction, const ShipSpec& ship) {
  const glm::vec3 local = glm::conjugate(pose.rotation) * direction;
  const float full_stick = glm::radians(std::max(ship.turn_rate, 1.0F)) * kSettlingSeconds;
  const auto stick = [&](float angle) { return std::clamp(angle / full_stick, -1.0F, 1.0F); };

  // The turn is about the one axis that takes the nose straight to the direction.
  const float sideways = std::sqrt(local.x * local.x + local.y * local.y);
  const float turn = stick(std::atan2(sideways, local.z));
  if (sideways == 0) {
    return {.yaw = turn, .throttle = 1};
  }
  return {.pitch = turn * local.y / sideways, .yaw = turn * local.x / sideways, .throttle = 1};
}

Controls steer_to(const Pose& pose, glm::vec3 point, const ShipSpec& ship) {
  const glm::vec3 way = point - pose.position;
  Controls controls = steer_along(pose, way, ship);
  const float braking_distance = 3 * turn_radius(ship);
  if (glm::length(way) < braking_distance) {
    const float ahead = glm::dot(way, nose_of(pose.rotation));
    controls.throttle = std::max(ahead / braking_distance, kLeastThrottle);
  }
  return controls;
}

Controls steer_for(const Craft& craft, const Course& course) {
  const ShipSpec& ship = craft.spec;
  const glm::vec3 nose = nose_of(craft.pose.rotation);
  const glm::vec3 wish = with_lift(wanted_velocity(craft, course), craft);

  Controls controls;
  if (ship.strafe_speed > 0) {
    // One with gravity stays upright, since it can climb without lifting its nose.
    const glm::vec3 way = ship.gravity > 0 ? level_part(wish) : wish;
    controls = steer_along(craft.pose, wanted_nose(craft, course, way), ship);
    set_thrust(controls, wish, craft);
  } else {
    controls = steer_along(craft.pose, unit_or(wish, nose), ship);
    controls.throttle = ship.speed > 0 ? std::min(glm::length(wish) / ship.speed, 1.0F) : 0;
  }
  controls.roll = (craft.pose.rotation * glm::vec3(1, 0, 0)).y;  // Levels the wings.

  // A boost pushes along the nose, so it waits until that points the right way.
  if (course.boost && glm::dot(nose, unit_or(wish, -nose)) > 0.8F) {
    controls.buttons = kBoostButton;
  }
  return controls;
}

Controls steer_safely_for(const Craft& craft, const Course& course, const Obstacles& obstacles) {
  Course best = course;
  float least_impact = try_out(craft, course, obstacles);
  const auto consider = [&](const Course& other) {
    if (least_impact > harmless_impact(craft.spec)) {
      if (const float impact = try_out(craft, other, obstacles); impact < least_impact) {
        best = other;
        least_impact = impact;
      }
    }
  };

  for (const glm::vec3 way : {wanted_velocity(craft, course), craft.velocity}) {
    const glm::vec3 ahead = unit_or(level_part(way), glm::vec3(0, 0, 1));
    const glm::vec3 right = glm::cross(kUp, ahead);
    for (const auto [up_degrees, right_degrees] : kDetours) {
      const float up = glm::radians(up_degrees);
      const float aside = glm::radians(right_degrees);
      const glm::vec3 bearing = ahead * std::cos(aside) + right * std::sin(aside);
      consider({.along = bearing * std::cos(up) + kUp * std::sin(up), .facing = course.facing});
    }
  }
  consider({.to = craft.pose.position, .facing = course.facing});
  return steer_for(craft, best);
}

}  // namespace homing
