#include "host/tick_schedule.hpp"

namespace homing {

TickSchedule::Lateness TickSchedule::take(Time now) {
  const Duration too_late = now - due() - kLongestCatchUp;
  const auto skipped =
      too_late > Duration::zero() ? too_late * tick_rate_ / std::chrono::seconds(1) : 0;
  next_ += skipped + 1;
  return {.overran = now >= due(), .skipped = skipped};
}

Time TickSchedule::time_of(std::int64_t tick) const {
  constexpr Duration kSecond = std::chrono::seconds(1);
  return start_ + kSecond * (tick / tick_rate_) + kSecond * (tick % tick_rate_) / tick_rate_;
}

}  // namespace homing
