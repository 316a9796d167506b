#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "client/scene/tick_time.hpp"
#include "homing/world.hpp"
#include "motion/obstacles.hpp"
#include "schema/homing_generated.h"
#include "world/track.hpp"

namespace homing {

/// Predicts the local ship. Each stick is meant for a tick a little ahead of the server, and is
/// flown here at once. When the server says where the ship really was, the sticks since then are
/// flown again from there, and the difference fades out.
class OwnShip {
 public:
  /// `obstacles` must outlive it.
  OwnShip(ShipId id, int tick_rate, const Obstacles& obstacles)
      : id_(id), tick_rate_(tick_rate), obstacles_(obstacles) {}

  /// Gives every new tick up to `tick` this stick.
  void fly_to(Tick tick, Stick stick);

  /// `shown` is where the predicted clock stands. The state must be plausible.
  void reconcile(Tick tick, const fb::OwnShip& state, TickTime shown);

  /// True from the server's first word on a living ship. Death does not stop the prediction,
  /// because the ship is drawn until the render clock reaches it.
  [[nodiscard]] bool is_predicted() const { return life_ != 0; }

  /// Without the fading correction. Times outside the history give its nearest end.
  [[nodiscard]] ShipView at(TickTime time) const;

  [[nodiscard]] ShipView drawn_at(TickTime time) const;
  void fade_correction(double seconds);

  /// Replaces `sticks` with the newest `most` of those after `received`. Returns the first's tick.
  Tick sticks_after(Tick received, std::size_t most, std::vector<fb::Stick>& sticks) const;

 private:
  struct Step {
    Stick stick;
    Pose pose;
  };

  [[nodiscard]] Tick last_tick() const { return first_tick_ + std::ssize(history_) - 1; }
  [[nodiscard]] const Pose& pose_at(Tick tick) const;
  [[nodiscard]] Pose flown(const Pose& from, Stick stick) const;

  ShipId id_;
  int tick_rate_;
  const Obstacles& obstacles_;
  ShipSpec spec_;
  std::uint32_t life_ = 0;

  Tick first_tick_{};
  std::deque<Step> history_;
  Pose correction_;
};

}  // namespace homing
