#pragma once

#include "client/replica/world_source.hpp"
#include "client/scene/swarm_interpolator.hpp"
#include "client/scene/tick_time.hpp"

namespace homing {

/// Finds the world between the ends of a bracket.
class Interpolator {
 public:
  /// `room` must outlive it.
  Interpolator(const RoomSpec& room, ShipId own_id)
      : tick_rate_(room.tick_rate), swarm_(room), own_{.ship = own_id} {}

  /// Sets the tick, the ships and the missiles of `world` to those at `time`. Flown missiles go
  /// straight, as they do on the server. The rest take Hermite curves between the bracket's ends,
  /// and straight lines past a missing one.
  void interpolate(const Bracket& bracket, const WorldSource& source, TickTime time, World& world);

  /// Of the last world, if its missiles were flown.
  [[nodiscard]] const InvolvedMissiles& own_missiles() const { return own_; }

 private:
  int tick_rate_;
  SwarmInterpolator swarm_;
  InvolvedMissiles own_;
};

}  // namespace homing
