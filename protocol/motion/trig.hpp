#pragma once

// Trigonometry made of +, -, *, / and square roots, which IEEE 754 rounds the same way everywhere.
// The C library's differs between versions and processors.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "homing/specs.hpp"

namespace homing {

constexpr float to_radians(float degrees) {
  return static_cast<float>(degrees * (std::numbers::pi / 180));
}

/// The sine of an angle in half turns, by Taylor's series around the nearest whole one.
inline double sine_of_half_turns(double half_turns) {
  const double whole = std::floor(half_turns + 0.5);
  const double x = (half_turns - whole) * std::numbers::pi;
  double sum = 1;
  for (int n = 14; n > 0; n -= 2) {
    sum = 1 - sum * (x * x / (n * (n + 1)));
  }
  const bool even = std::floor(whole / 2) * 2 == whole;
  return even ? x * sum : -x * sum;
}

inline float sine(float radians) {
  return static_cast<float>(sine_of_half_turns(radians / std::numbers::pi));
}

inline float cosine(float radians) {
  return static_cast<float>(sine_of_half_turns(0.5 - radians / std::numbers::pi));
}

/// Clamps `x` to the range from -1 to 1.
inline float arc_cosine(float x) {
  const double size = std::min(std::abs(x), 1.0F);
  // The sine of half the angle is at most 0.71, so the series of its arc sine converges quickly.
  const double squared = (1 - size) / 2;
  double sum = 1;
  for (int n = 41; n > 0; n -= 2) {
    sum = 1 + sum * (squared * (n * n) / ((n + 1) * (n + 2)));
  }
  const double angle = 2 * std::sqrt(squared) * sum;
  return static_cast<float>(x < 0 ? std::numbers::pi - angle : angle);
}

/// Where a unit rotation takes +Z.
inline glm::vec3 nose_of(glm::quat q) {
  return {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
          1 - 2 * (q.x * q.x + q.y * q.y)};
}

/// The rotation that points the nose along `line`, without roll. Straight up or down it is a pure
/// pitch, and for a zero line it is none.
inline glm::quat look_rotation(glm::vec3 line) {
  const double x = line.x;
  const double y = line.y;
  const double z = line.z;
  const double level = std::sqrt(x * x + z * z);
  const double length = std::sqrt(x * x + y * y + z * z);
  if (length == 0) {
    return {1, 0, 0, 0};
  }

  // Multiples of each half angle's sine and cosine: tan(a / 2) = sin a / (1 + cos a).
  const double yaw_sin = z < 0 ? std::copysign(level - z, x) : x;
  const double yaw_cos = level == 0 ? 1 : (z < 0 ? std::abs(x) : level + z);
  const double pitch_sin = -y;
  const double pitch_cos = length + level;
  const double norm = std::sqrt((yaw_sin * yaw_sin + yaw_cos * yaw_cos) *
                                (pitch_sin * pitch_sin + pitch_cos * pitch_cos));
  const auto part = [norm](double product) { return static_cast<float>(product / norm); };
  return {part(yaw_cos * pitch_cos), part(yaw_cos * pitch_sin), part(yaw_sin * pitch_cos),
          part(-yaw_sin * pitch_sin)};
}

}  // namespace homing
