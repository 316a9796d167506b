#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "client/scene/tick_time.hpp"
#include "homing/world.hpp"
#include "motion/ship_flight.hpp"
#include "schema/homing_generated.h"
#include "world/track.hpp"

namespace homing {

/// The server's word on the local ship.
struct OwnState {
  std::uint32_t life = 0;  ///< 0 while it is dead.
  Pose pose;
  ShipSpec spec;
  Momentum momentum;
};

/// A ship that is unsafe to compute with counts as dead. `cockpit` may be null.
OwnState read_own_state(const fb::OwnShip& ship, const fb::Cockpit* cockpit = nullptr);

/// Predicts the local ship. Each stick is meant for a tick a little ahead of the server, and is
/// flown here at once. When the server says where the ship really was, the sticks since then are
/// flown again from there, and the difference fades out.
class OwnShip {
 public:
  /// `obstacles` must outlive it.
  OwnShip(ShipId id, int tick_rate, const Obstacles& obstacles)
      : id_(id), tick_rate_(tick_rate), obstacles_(obstacles) {}

  /// Gives every new tick up to `tick` this stick. False if there was none.
  bool fly_to(Tick tick, Stick stick);

  /// `shown` is where the predicted clock stands.
  void reconcile(Tick tick, const OwnState& state, TickTime shown);

  /// For a ship that the game moves, in place of reconcile(). Until the next call it flies
  /// straight.
  void place(const ShipView& ship, TickTime time);
  void forget() { life_ = 0; }

  /// True from the server's first word on a living ship. Death does not stop the prediction,
  /// because the ship is drawn until the render clock reaches it.
  [[nodiscard]] bool is_predicted() const { return life_ != 0; }

  /// Without the fading correction. Times outside the history give its nearest end.
  [[nodiscard]] ShipView at(TickTime time) const;

  [[nodiscard]] ShipView drawn_at(TickTime time) const;
  void fade_correction(double seconds);

  /// Replaces `sticks` with the newest `most` of those after `received`. Returns the first's tick.
  Tick sticks_after(Tick received, std::size_t most, std::vector<Stick>& sticks) const;

  /// How far the last reconcile() moved the ship.
  [[nodiscard]] float last_correction() const { return last_correction_; }

  /// As of the newest tick that was flown.
  [[nodiscard]] Momentum momentum() const {
    return history_.empty() ? Momentum{} : history_.back().momentum;
  }

 private:
  struct Step {
    Stick stick;
    Pose pose;
    Momentum momentum;
  };

  [[nodiscard]] Tick last_tick() const { return first_tick_ + std::ssize(history_) - 1; }
  [[nodiscard]] const Pose& pose_at(Tick tick) const;
  [[nodiscard]] Step flown(const Step& from, Stick stick) const;

  ShipId id_;
  int tick_rate_;
  const Obstacles& obstacles_;
  ShipSpec spec_;
  std::uint32_t life_ = 0;
  bool is_placed_ = false;

  Tick first_tick_{};
  std::deque<Step> history_;
  Pose correction_;
  float last_correction_ = 0;
};

}  // namespace homing
