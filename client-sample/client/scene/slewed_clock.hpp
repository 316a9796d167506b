#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "client/scene/tick_time.hpp"
#include "world/time.hpp"

namespace homing {

/// A clock that a game keeps in place of ours is held this near to what has arrived.
constexpr double kFurthestGameClockSeconds = 2;

/// A clock that follows a noisy target by running a little fast or slow. That never runs it
/// backward.
class SlewedClock {
 public:
  explicit SlewedClock(int tick_rate) : tick_rate_(tick_rate) {}

  [[nodiscard]] bool is_running() const { return read_at_.has_value(); }
  [[nodiscard]] TickTime time() const { return time_; }

  /// Where it would stand at `now` without slewing. Only while it is running.
  [[nodiscard]] TickTime running_on(Time now) const {
    return time_ + std::max(to_seconds(now - *read_at_), 0.0) * tick_rate_;
  }

  /// For a clock that the game keeps, which may do anything.
  void set(Time now, TickTime time) {
    read_at_ = now;
    time_ = time;
  }

  /// It stops at `limit`. Returns true if it was so far behind that it jumped.
  bool advance(Time now, TickTime target, TickTime limit = std::numeric_limits<double>::max()) {
    const std::optional<Time> last = std::exchange(read_at_, now);
    if (!last) {
      time_ = std::min(target, limit);
      return false;
    }

    const double elapsed = std::max(to_seconds(now - *last), 0.0) * tick_rate_;
    const double error = target - (time_ + elapsed);
    const double slew = std::clamp(error / tick_rate_ / kSettleSeconds, -kMostSlowing, kMostHurry);
    const double correction = std::clamp(slew * elapsed, -std::abs(error), std::abs(error));

    // It waits for the limit to reach the target, so that one stall makes one jump.
    const double reachable = std::min(target, limit);
    const double patience = target <= limit ? kJumpSeconds : kLongestLagSeconds;
    const bool jumps = reachable - (time_ + elapsed) > patience * tick_rate_;
    time_ = jumps ? reachable : std::max(time_, std::min(time_ + elapsed + correction, limit));
    return jumps;
  }

 private:
  static constexpr double kSettleSeconds = 1;
  static constexpr double kMostSlowing = 0.5;
  static constexpr double kMostHurry = 0.25;
  static constexpr double kJumpSeconds = 0.5;
  static constexpr double kLongestLagSeconds = 2;

  int tick_rate_;
  TickTime time_ = 0;
  std::optional<Time> read_at_;
};

}  // namespace homing
