#pragma once

// What the motion tests, the guidance benchmark and the guidance plots share.

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <random>

#include "motion/swarm.hpp"
#include "motion/trig.hpp"

namespace homing {

/// Random values that are the same with every compiler and standard library.
class SeededDraws {
 public:
  explicit SeededDraws(std::uint32_t seed) : engine_(seed) {}

  int below(int limit) { return static_cast<int>(engine_() % limit); }

  float between(float low, float high) {
    return low + (high - low) * (static_cast<float>(engine_() >> 8U) / (1 << 24));
  }

  glm::vec3 in_cube(float half) {
    return glm::vec3{between(-half, half), between(-half, half), between(-half, half)};
  }

  glm::vec3 in_ball(float radius) {
    glm::vec3 point = in_cube(1);
    while (glm::length(point) > 1) {
      point = in_cube(1);
    }
    return point * radius;
  }

  glm::vec3 direction() { return glm::normalize(in_ball(1)); }

  glm::quat rotation() {
    const glm::quat look = look_rotation(direction());
    const float half_roll = between(0, 6.28F);
    return glm::normalize(look * glm::quat(cosine(half_roll), 0, 0, sine(half_roll)));
  }

 private:
  std::mt19937 engine_;
};

inline double degrees_between(glm::vec3 first, glm::vec3 second) {
  const glm::dvec3 a = first;
  const glm::dvec3 b = second;
  return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

inline double degrees_between(glm::quat a, glm::quat b) {
  const glm::dquat turn = glm::conjugate(glm::dquat(a)) * glm::dquat(b);
  return glm::degrees(2 * std::atan2(std::hypot(turn.x, turn.y, turn.z), std::abs(turn.w)));
}

/// One missile, flown by the real kernel at one target.
class TestFlight {
 public:
  explicit TestFlight(const WeaponSpec& weapon, int tick_rate = 60, const Pose& start = {})
      : swarm_({&weapon, 1}, tick_rate), tick_rate_(tick_rate) {
    swarm_.add({.id = kId, .target = Slot{0}, .pose = start, .speed = weapon.speed});
  }

  /// Flies one tick at a target that has already moved to `position`.
  Pose step(glm::vec3 position, glm::vec3 velocity = glm::vec3(0)) {
    targets_.set(Slot{0}, position, velocity);
    swarm_.fly(Tick{++ticks_}, targets_);
    return pose();
  }

  /// Seconds until it comes within `radius` of a target that starts at `start`, if it does in 10.
  /// Both motions are swept. `path` gets the missile's position at each tick.
  std::optional<float> chase(glm::vec3 start, glm::vec3 velocity = glm::vec3(0),
                             std::vector<glm::vec3>* path = nullptr, float radius = 0.5F) {
    glm::vec3 before = start - pose().position;
    for (int tick = 1; tick <= 10 * tick_rate_; ++tick) {
      const float seconds = static_cast<float>(tick) / static_cast<float>(tick_rate_);
      const glm::vec3 target = start + velocity * seconds;
      const glm::vec3 after = target - step(target, velocity).position;
      if (path != nullptr) {
        path->push_back(pose().position);
      }
      const glm::vec3 change = after - before;
      const float share = -glm::dot(before, change) / std::max(glm::dot(change, change), 1e-12F);
      if (glm::length(before + change * std::clamp(share, 0.0F, 1.0F)) <= radius) {
        return seconds;
      }
      before = after;
    }
    return std::nullopt;
  }

  void lose_target() { swarm_.retarget(kId, Slot::none); }
  [[nodiscard]] Missile missile() const { return *swarm_.find(kId); }
  [[nodiscard]] Pose pose() const { return missile().pose; }

 private:
  static constexpr MissileId kId{1};

  Swarm swarm_;
  Targets targets_;
  int tick_rate_;
  int ticks_ = 0;
};

/// The share of still targets, placed evenly within 4 m of the launch, that `weapon` hits.
inline double close_hit_rate(const WeaponSpec& weapon, int targets) {
  SeededDraws draws(1);
  int hits = 0;
  for (int i = 0; i < targets; ++i) {
    hits += TestFlight(weapon).chase(draws.in_ball(4)) ? 1 : 0;
  }
  return static_cast<double>(hits) / targets;
}

inline constexpr std::array kAllLaws{Law::slerp, Law::pursuit, Law::lead, Law::proportional};

}  // namespace homing
