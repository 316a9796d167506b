#include "client/scene/prediction.hpp"

namespace homing {

Prediction::Prediction(ShipId ship, const RoomSpec& room, const Arrivals& arrivals,
                       const std::optional<OwnPhysics>& physics)
    : has_ship_(ship != ShipId::none),
      room_(room),
      arrivals_(arrivals),
      clock_(room.tick_rate),
      obstacles_(has_ship_ ? room.level : Level{}, physics ? physics->scenery : nullptr),
      ship_(ship, room.tick_rate, obstacles_),
      is_placed_(physics.has_value()) {}

bool Prediction::advance(Time now, Duration lead, Stick stick) {
  if (!has_ship_) {
    return false;
  }
  // A stalled server skips time, so a clock that ran on alone would be left far ahead of it.
  constexpr double kLongestUnheardSeconds = 0.5;
  const double lead_ticks = to_seconds(lead) * room_.tick_rate;
  const Tick next_snapshot = arrivals_.newest_tick() + room_.tick_rate / room_.snapshot_rate;
  const TickTime target =
      follows_games_clock_ ? clock_.running_on(now) : arrivals_.arriving(now) + lead_ticks;
  clock_.advance(now, target,
                 time_of(next_snapshot) + lead_ticks + kLongestUnheardSeconds * room_.tick_rate);
  return ship_.fly_to(tick() + 1, stick);
}

void Prediction::reconcile(Tick tick, const OwnState& state) {
  if (is_placed_) {
    life_ = state.life != 0 ? state.life : life_;
  } else if (is_running()) {
    ship_.reconcile(tick, state, time());
  }
}

void Prediction::place(const std::optional<PlacedShip>& ship, Time now) {
  follows_games_clock_ = has_ship_ && ship && ship->time;
  if (follows_games_clock_) {
    const TickTime heard = time_of(arrivals_.newest_tick());
    const double furthest = kFurthestGameClockSeconds * room_.tick_rate;
    clock_.set(now, std::clamp(*ship->time, std::max(heard - furthest, 1.0), heard + furthest));
  }
  if (ship && is_running() && life_ != 0) {
    ship_.place({.life = life_, .pose = ship->pose, .velocity = ship->velocity}, time());
  } else {
    ship_.forget();
  }
}

}  // namespace homing
