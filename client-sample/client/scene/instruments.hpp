#pragma once

#include <deque>
#include <span>
#include <vector>

#include "homing/client_types.hpp"
#include "schema/homing_generated.h"
#include "world/magazine.hpp"

namespace homing {

/// Predicts the player's ammunition and locks, as OwnShip does its flight: the server's newest word
/// is carried forward to the predicted tick, with the shots that it has yet to judge.
class Instruments {
 public:
  /// `room` must outlive it.
  explicit Instruments(const RoomSpec& room) : room_(room), magazines_(room.weapons.size()) {}

  /// The server's word after `tick`. Null is all at its defaults.
  void receive(Tick tick, const fb::Cockpit* cockpit);

  void lock(WeaponIndex weapon, std::span<const ShipId> targets);
  [[nodiscard]] WeaponIndex locking_weapon() const { return locking_weapon_; }
  [[nodiscard]] std::span<const ShipId> locking() const { return locking_; }

  // In the rest, `tick` is the one that a shot would be fired in.

  /// Counts a shot, unless it will be refused as `empty` or `no_lock`. Returns the ships that its
  /// missiles will go to in turn, and none if it is refused. `target` may be ShipId::none.
  std::vector<ShipId> fire(ShotId shot, WeaponIndex weapon, ShipId target, Tick tick);

  /// Sets the ammunition, locks and warnings.
  void show(Tick tick, Cockpit& cockpit) const;

 private:
  struct Unjudged {
    ShotId shot = ShotId::none;
    WeaponIndex weapon = 0;
    Tick tick{};
  };

  [[nodiscard]] Magazine magazine_of(WeaponIndex weapon) const;
  [[nodiscard]] float progress_of(const fb::Lock& lock, Tick tick) const;
  [[nodiscard]] float progress_on(ShipId target, WeaponIndex weapon, Tick tick) const;

  const RoomSpec& room_;
  WeaponIndex locking_weapon_ = 0;
  std::vector<ShipId> locking_;
  std::deque<Unjudged> unjudged_;

  Tick heard_{};  ///< The tick that the rest are of.
  std::vector<Magazine> magazines_;
  std::vector<fb::Lock> locks_;
  std::vector<fb::Lock> warnings_;
};

}  // namespace homing
