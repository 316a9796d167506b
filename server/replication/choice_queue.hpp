#pragma once

#include <algorithm>

#include "homing/ids.hpp"

namespace homing {

/// Bounds the work that one room spends on choosing what its views hold, however many they are.
/// Work is counted in looks, each the few nanoseconds of weighing one missile, so that a room
/// behaves the same on every machine. In a crowd, views take turns and each chooses less often.
class ChoiceQueue {
 public:
  /// About a tenth of a core.
  static constexpr double kLooksPerSecond = 25e6;

  explicit ChoiceQueue(int tick_rate) : looks_per_tick_(kLooksPerSecond / tick_rate) {}

  /// The tick from which a choice of about this much work may be made.
  Tick book(Tick now, std::size_t looks) {
    booked_ticks_ = std::max(booked_ticks_ - static_cast<double>(now - booked_at_), 0.0);
    booked_at_ = now;
    const Tick turn = now + static_cast<std::int64_t>(booked_ticks_);
    booked_ticks_ += static_cast<double>(looks) / looks_per_tick_;
    return turn;
  }

 private:
  double looks_per_tick_;
  Tick booked_at_{};
  double booked_ticks_ = 0;  ///< From then on.
};

}  // namespace homing
