#pragma once

#include <cmath>

#include "homing/ids.hpp"

namespace homing {

/// A moment on the server's timeline, in ticks and a fraction.
using TickTime = double;

constexpr TickTime time_of(Tick tick) {
  return static_cast<TickTime>(count(tick));
}

inline Tick tick_before(TickTime time) {
  return Tick{static_cast<std::int64_t>(std::floor(time))};
}

inline float fraction_of(TickTime time) {
  return static_cast<float>(time - std::floor(time));
}

}  // namespace homing
