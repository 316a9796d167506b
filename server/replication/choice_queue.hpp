#pragma once

#include <algorithm>

#include "homing/ids.hpp"

namespace homing {

/// Bounds the work that one room spends on choosing what its views hold, however many they are.
/// Work is counted in looks, each the few nanoseconds of weighing one missile, so that a room
/// behaves the same on every machine. In a crowd, views take turns and each chooses less often.
class ChoiceQueue {
 public:
  /// About a sixth of a core.
  static constexpr double kLooksPerSecond = 25e6;

  /// For each missile, in every interval that has a choice.
  static constexpr double kLooksToIndex = 6;

  ChoiceQueue(int tick_rate, int interval_ticks)
      : full_looks_per_tick_(kLooksPerSecond / tick_rate), interval_ticks_(interval_ticks) {}

  /// Of kLooksPerSecond, for what is booked from now on.
  void set_share(double share) { share_ = share; }

  /// The tick from which a choice of about this much work may be made, in a room of `missiles`.
  Tick book(Tick now, std::size_t looks, std::size_t missiles) {
    const double looks_per_tick = full_looks_per_tick_ * share_;
    booked_ticks_ = std::max(booked_ticks_ - static_cast<double>(now - booked_at_), 0.0);
    booked_at_ = now;
    const auto wait = static_cast<std::int64_t>(booked_ticks_);
    booked_ticks_ += static_cast<double>(looks) / looks_per_tick;
    if (wait == 0) {
      return now;
    }

    // Those that wait go in batches, so that indexing is at most a third of the work.
    const double index_ticks = kLooksToIndex * static_cast<double>(missiles) / looks_per_tick;
    const std::int64_t batch =
        interval_ticks_ * (1 + static_cast<std::int64_t>(2 * index_ticks / interval_ticks_));
    return Tick{(count(now) + wait + batch - 1) / batch * batch};
  }

 private:
  double full_looks_per_tick_;
  int interval_ticks_;
  double share_ = 1;
  Tick booked_at_{};
  double booked_ticks_ = 0;  ///< From then on.
};

}  // namespace homing
