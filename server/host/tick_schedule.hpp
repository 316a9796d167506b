#pragma once

#include <cstdint>

#include "world/time.hpp"

namespace homing {

/// When a room's ticks are due. Each time is computed from the start, so rounding never adds up.
class TickSchedule {
 public:
  /// After a stall, at most this much is caught up. The rest is skipped: a tick is never stretched.
  static constexpr Duration kLongestCatchUp = std::chrono::milliseconds(250);

  struct Lateness {
    bool overran = false;  ///< The next tick was due already.
    std::int64_t skipped = 0;
  };

  /// A replay may have another `speed`.
  TickSchedule(Time start, int tick_rate, float speed = 1);

  [[nodiscard]] Time due() const { return time_of(next_); }

  /// Takes the tick that is due.
  Lateness take(Time now);

 private:
  [[nodiscard]] Time time_of(std::int64_t tick) const;

  Time start_;
  std::int64_t tick_rate_;
  Duration second_;  ///< How long `tick_rate_` ticks take.
  std::int64_t next_ = 0;
};

}  // namespace homing
