#pragma once

#include "client/scene/arrivals.hpp"
#include "client/scene/own_physics.hpp"
#include "client/scene/own_ship.hpp"
#include "client/scene/slewed_clock.hpp"

namespace homing {

/// The predicted clock, and the local ship flown on it. Commands name its ticks, so it runs
/// whether or not anything is drawn.
class Prediction {
 public:
  /// With no ship it predicts nothing. The references must outlive it.
  Prediction(ShipId ship, const RoomSpec& room, const Arrivals& arrivals,
             const std::optional<OwnPhysics>& physics = {});
  Prediction(const Prediction&) = delete;
  Prediction& operator=(const Prediction&) = delete;

  /// Runs the clock, `lead` ahead of what is arriving, and flies the ship to it. False if
  /// no tick took the stick.
  bool advance(Time now, Duration lead, Stick stick);

  /// Takes the server's word on where the ship was at `tick`.
  void reconcile(Tick tick, const OwnState& state);

  /// With own physics, takes the game's word instead. Without a `ship` none is predicted.
  void place(const std::optional<PlacedShip>& ship, Time now);

  [[nodiscard]] bool is_running() const { return clock_.is_running(); }
  [[nodiscard]] TickTime time() const { return clock_.time(); }

  /// The tick to fire in; 0, which is as soon as possible, while the clock is not running.
  [[nodiscard]] Tick tick() const { return is_running() ? tick_before(time()) : Tick{}; }

  [[nodiscard]] OwnShip& ship() { return ship_; }
  [[nodiscard]] const Obstacles& obstacles() const { return obstacles_; }

 private:
  bool has_ship_;
  const RoomSpec& room_;
  const Arrivals& arrivals_;
  SlewedClock clock_;
  Obstacles obstacles_;
  OwnShip ship_;

  // With own physics.
  bool is_placed_;
  bool follows_games_clock_ = false;
  std::uint32_t life_ = 0;  ///< The newest that the server has named.
};

}  // namespace homing
