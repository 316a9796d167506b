#include "client/scene/prediction.hpp"

namespace homing {

Prediction::Prediction(ShipId ship, const RoomSpec& room, const Arrivals& arrivals)
    : has_ship_(ship != ShipId::none),
      room_(room),
      arrivals_(arrivals),
      clock_(room.tick_rate),
      obstacles_(has_ship_ ? room.level : Level{}),
      ship_(ship, room.tick_rate, obstacles_) {}

bool Prediction::advance(Time now, Duration lead, Stick stick) {
  if (!has_ship_) {
    return false;
  }
  // A stalled server skips time, so a clock that ran on alone would be left far ahead of it.
  constexpr double kLongestUnheardSeconds = 0.5;
  const double lead_ticks = to_seconds(lead) * room_.tick_rate;
  const Tick next_snapshot = arrivals_.newest_tick() + room_.tick_rate / room_.snapshot_rate;
  clock_.advance(now, arrivals_.arriving(now) + lead_ticks,
                 time_of(next_snapshot) + lead_ticks + kLongestUnheardSeconds * room_.tick_rate);
  return ship_.fly_to(tick() + 1, stick);
}

void Prediction::reconcile(Tick tick, const OwnState& state) {
  if (is_running()) {
    ship_.reconcile(tick, state, time());
  }
}

}  // namespace homing
