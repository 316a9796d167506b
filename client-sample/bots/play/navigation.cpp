#include "bots/play/navigation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "bots/play/piloting.hpp"
#include "motion/ship_flight.hpp"

namespace homing::bots {
namespace {

constexpr glm::vec3 kUp(0, 1, 0);

/// The last stretch to a point is flown in this time, which is well over any lag.
constexpr float kArrivalSeconds = 1;

/// A ship falls for about this long before the server hears that its pilot wants it held up.
constexpr float kFallSeconds = 0.3F;

/// A course is tried out in the real flight model, but in these long ticks.
constexpr int kTrialTickRate = 5;
constexpr float kLongestTrialSeconds = 4;
constexpr float kHarmlessImpact = 1;

/// The trial's ship is larger by the way that it flies in this time, to allow for what is unknown.
constexpr float kMarginSeconds = 0.08F;

/// Degrees up from the horizon, and to the right of the course. The smallest changes come first.
constexpr std::array<glm::vec2, 11> kDetours{
    {{0, 0}, {15, 0}, {35, 0}, {10, 45}, {10, -45}, {60, 0}, {10, 90}, {10, -90}, {89, 0}, {-30, 0},
     {10, 180}}};

glm::vec3 unit_or(glm::vec3 vector, glm::vec3 otherwise) {
  return glm::length(vector) > 1e-3F ? glm::normalize(vector) : otherwise;
}

glm::vec3 level_part(glm::vec3 vector) {
  return {vector.x, 0, vector.z};
}

glm::vec3 wanted_velocity(const Craft& craft, const Goal& goal) {
  const ShipSpec& ship = craft.spec;
  if (!goal.is_point) {
    return unit_or(goal.where, glm::vec3(0)) * std::max(ship.speed, ship.strafe_speed);
  }
  const glm::vec3 way = goal.where - craft.pose.position;
  float speed = ship.strafe_speed > 0
                    ? std::max(ship.speed, ship.strafe_speed)
                    : ship.speed * steer_to(craft.pose, goal.where, ship).throttle;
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
  if (ship.gravity > 0 && craft.velocity.y - ship.gravity * kFallSeconds < wish.y) {
    const float least = 0.05F * (glm::length(level_part(wish)) + ship.speed / 4);
    wish.y = std::max(wish.y, least);
  }
  return wish;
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

/// The speed of the worst crash that the ship would have on its way to `goal`.
float try_out(Craft craft, const Goal& goal, const Controls& held, float lag_seconds,
              const Obstacles& obstacles) {
  ShipSpec large = craft.spec;
  const float speed = glm::length(craft.velocity);
  large.radius += speed * kMarginSeconds;

  // It looks as far ahead as it needs to turn away or to stop.
  const float turning = 90 / std::max(large.turn_rate, 1.0F);
  const float braking = large.acceleration > 0 ? speed / large.acceleration : 0;
  const float seconds = std::min(lag_seconds + 1 + std::max(turning, braking), kLongestTrialSeconds);

  Momentum momentum{craft.velocity, static_cast<int>(std::ceil(craft.boost_cooldown * kTrialTickRate))};
  float worst = 0;
  for (int tick = 0; tick < static_cast<int>(seconds * kTrialTickRate); ++tick) {
    const bool is_heard = static_cast<float>(tick) >= lag_seconds * kTrialTickRate - 0.5F;
    const FlownShip flown =
        fly_ship(craft.pose, momentum, to_stick(is_heard ? steer_for(craft, goal) : held), large,
                 kTrialTickRate, obstacles);
    worst = is_heard ? std::max(worst, flown.impact_speed) : worst;
    craft.velocity = (flown.pose.position - craft.pose.position) * float{kTrialTickRate};
    craft.pose = flown.pose;
    momentum = flown.momentum;
  }
  return worst;
}

}  // namespace

Controls steer_for(const Craft& craft, const Goal& goal) {
  const ShipSpec& ship = craft.spec;
  const glm::vec3 nose = nose_of(craft.pose.rotation);
  const glm::vec3 wish = with_lift(wanted_velocity(craft, goal), craft);

  Controls controls;
  if (ship.strafe_speed > 0) {
    // One with gravity stays upright, since it can climb without lifting its nose.
    const glm::vec3 course = ship.gravity > 0 ? level_part(wish) : wish;
    const bool is_under_way = glm::length(course) > ship.strafe_speed / 10;
    controls = steer_along(craft.pose, goal.facing.value_or(is_under_way ? course : nose), ship);
    set_thrust(controls, wish, craft);
  } else {
    controls = steer_along(craft.pose, unit_or(wish, nose), ship);
    controls.throttle = ship.speed > 0 ? std::min(glm::length(wish) / ship.speed, 1.0F) : 0;
  }
  controls.roll = (craft.pose.rotation * glm::vec3(1, 0, 0)).y;  // Levels the wings.
  return controls;
}

Controls steer_safely_for(const Craft& craft, const Goal& goal, const Controls& held,
                          float lag_seconds, const Obstacles& obstacles) {
  Goal best = goal;
  float least_impact = try_out(craft, goal, held, lag_seconds, obstacles);

  const auto try_detours_from = [&](glm::vec3 course) {
    const glm::vec3 ahead = unit_or(level_part(course), glm::vec3(0, 0, 1));
    const glm::vec3 right = glm::cross(kUp, ahead);
    for (const glm::vec2 degrees : kDetours) {
      if (least_impact <= kHarmlessImpact) {
        return;
      }
      const glm::vec2 angle = glm::radians(degrees);
      const glm::vec3 bearing = ahead * std::cos(angle.y) + right * std::sin(angle.y);
      const Goal detour{bearing * std::cos(angle.x) + kUp * std::sin(angle.x), false, goal.facing};
      if (const float impact = try_out(craft, detour, held, lag_seconds, obstacles);
          impact < least_impact) {
        best = detour;
        least_impact = impact;
      }
    }
  };
  try_detours_from(wanted_velocity(craft, goal));
  try_detours_from(craft.velocity);

  if (const Goal stop{craft.pose.position, true, goal.facing};
      least_impact > kHarmlessImpact &&
      try_out(craft, stop, held, lag_seconds, obstacles) < least_impact) {
    best = stop;
  }
  return steer_for(craft, best);
}

}  // namespace homing::bots
