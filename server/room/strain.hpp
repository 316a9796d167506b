#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

namespace homing {

/// How hard pressed a room's thread is, and what its clients give up so that the tick can hold.
/// What they miss least goes first.
struct Strain {
  /// This tick began a whole tick late, so no client is blamed for delays.
  bool is_late = false;

  /// From 0, when clients get full detail, to 1.
  double pressure = 0;

  /// First, views choose less often.
  [[nodiscard]] double choice_share() const { return std::max(1 - 2.5 * pressure, 0.25); }

  /// And a rush of joiners takes turns, since a client costs most in its first second.
  [[nodiscard]] std::optional<int> starts_per_second() const {
    return pressure > 0 ? std::optional(static_cast<int>(400 * choice_share())) : std::nullopt;
  }

  /// Then several snapshots leave together, in fewer datagrams. 0 is as soon as they are made.
  [[nodiscard]] int milliseconds_between_updates() const {
    return !is_overloaded() ? 0 : (pressure < 0.6 ? 100 : 150);
  }

  /// Last, a view gets only this much of the bytes that it could take, down to an eighth.
  [[nodiscard]] std::optional<double> view_share() const {
    return pressure > 0.7 ? std::optional(std::pow(8.0, (0.7 - pressure) / 0.3)) : std::nullopt;
  }

  /// Whether every player notices.
  [[nodiscard]] bool is_overloaded() const { return pressure > 0.5; }
};

}  // namespace homing
