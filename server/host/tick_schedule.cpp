#include "host/tick_schedule.hpp"

namespace homing {

TickSchedule::TickSchedule(Time start, int tick_rate, float speed)
    : start_(start), tick_rate_(tick_rate), second_(from_seconds(1.0 / speed)) {}

TickSchedule::Lateness TickSchedule::take(Time now) {
  const Duration too_late = now - due() - kLongestCatchUp;
  const auto skipped = too_late > Duration::zero() ? too_late * tick_rate_ / second_ : 0;
  next_ += skipped + 1;
  return {.overran = now >= due(), .skipped = skipped};
}

Time TickSchedule::time_of(std::int64_t tick) const {
  return start_ + second_ * (tick / tick_rate_) + second_ * (tick % tick_rate_) / tick_rate_;
}

}  // namespace homing
