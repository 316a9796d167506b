#pragma once

// Layout 2 sends a gently flown track as its differences from a prediction.
//
// A track's points are rounded, so its accelerations jitter by a unit or two even on a straight
// line, and for a slow ship that jitter is most of the bits. Both ends therefore estimate the path
// before rounding, in whole numbers, and expect the next point to lie on it.

#include <glm/ext/vector_int2.hpp>

#include "world/track.hpp"

namespace homing {

/// An alpha-beta-gamma filter on each axis. Its state is in 64ths of a track unit.
struct PathFilter {
  /// A ship that accelerates harder than this, in track units, is not predicted. That bounds how
  /// far a client strays while it guesses at a lost block.
  static constexpr int kHardestAcceleration = 6;

  /// No part of a true state is larger.
  static constexpr int kLargestState = 1 << 14;

  TrackPoint point_error{0};  ///< The estimate, less the track's last point.
  TrackPoint step_error{0};   ///< The same for its last step.
  TrackPoint acceleration{0};

  bool operator==(const PathFilter&) const = default;

  [[nodiscard]] static bool is_gentle(TrackPoint acceleration);

  /// The track's next acceleration.
  [[nodiscard]] TrackPoint predict() const;
  void update(TrackPoint actual);

  /// Most shots go along the nose, and most ships do too. `step` is the track's last.
  [[nodiscard]] Aim predict_aim(TrackPoint step) const;
};

/// Each half of one aim less that of another, and back again.
glm::ivec2 aim_difference(Aim aim, Aim from);
Aim aim_sum(Aim from, glm::ivec2 difference);

/// A steady turn carries a rotation round a circle, which bends each turn back toward the centre.
Attitude predict_turn_change(Attitude attitude, Attitude turn);

}  // namespace homing
