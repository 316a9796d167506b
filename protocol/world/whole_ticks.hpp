#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace homing {

/// A float such as 0.05 is a little off, which must not add or lose a tick.
constexpr double kTickTolerance = 1e-3;

/// The fewest ticks that last `seconds`.
inline std::int64_t ticks_covering(float seconds, int tick_rate) {
  const double ticks = std::ceil(double{seconds} * tick_rate - kTickTolerance);
  return static_cast<std::int64_t>(std::clamp(ticks, 0.0, 1e15));
}

/// The most ticks that fit into `seconds`.
inline std::int64_t ticks_within(float seconds, int tick_rate) {
  const double ticks = double{seconds} * tick_rate + kTickTolerance;
  return static_cast<std::int64_t>(std::clamp(ticks, 0.0, 1e15));
}

}  // namespace homing
