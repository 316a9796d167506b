#pragma once

#include <array>
#include <optional>
#include <string>

#include "viewer/scene/frame.hpp"

namespace homing::viewer {

struct FireCommand {
  WeaponIndex weapon = 0;
  glm::vec3 aim{0};
  ShipId target = ShipId::none;
  MissileId target_missile = MissileId::none;  ///< In place of a ship.
};

/// The weapons that the player's class may fire. Key 1 chooses the first.
std::vector<WeaponIndex> carried_weapons(const Frame& frame);

/// The first of those that is a flare or intercepts.
std::optional<WeaponIndex> defence_weapon(const Frame& frame);

/// The nearest missile that chases the player and that this weapon can shoot down, or null.
const MissileView* missile_to_intercept(const Frame& frame, WeaponIndex weapon);

/// The player's choices: the weapon, the targets, and when the trigger becomes a shot.
class Pilot {
 public:
  /// `slot` is a place among the carried weapons.
  void choose_weapon(const Frame& frame, std::size_t slot);
  void lock_on(ShipId ship) { lock_ = ship; }

  /// Locks the enemy nearest the nose, or the next one out if there is a good lock already.
  void lock_next(const Frame& frame);

  /// Fires once, as soon as the weapon is ready.
  void pull_trigger() { trigger_pulled_ = true; }

  /// Call once a frame. A held trigger fires whenever the weapon is ready.
  std::optional<FireCommand> update(const Frame& frame, bool trigger_held);

  /// Drops a flare astern, or shoots at a missile, whichever weapon is chosen.
  std::optional<FireCommand> defend(const Frame& frame);

  void hear(const ShotNews& news, double seconds);

  [[nodiscard]] WeaponIndex weapon() const { return weapon_; }

  /// The ship that the player picked.
  [[nodiscard]] ShipId lock() const { return lock_; }

  /// For Client::lock. A gun, or a weapon with timed or multiple locks, takes the ship that was
  /// picked, and then the enemies nearest the nose. Any other has none.
  [[nodiscard]] std::span<const ShipId> locking() const { return locking_; }

  /// From 0 after a shot to 1 when the weapon is ready.
  [[nodiscard]] float readiness(const Frame& frame, WeaponIndex weapon) const;

  /// Why the server would refuse to lock that ship, as far as the drawn world tells.
  [[nodiscard]] Refusal lock_fault(const Frame& frame, ShipId ship) const;

  /// Why a shot was refused a moment ago, in words, or else nothing.
  [[nodiscard]] std::string recent_refusal(double seconds) const;

 private:
  void choose_targets(const Frame& frame);
  [[nodiscard]] FireCommand aim(const Frame& frame, WeaponIndex weapon) const;
  FireCommand note_shot(const FireCommand& shot, double seconds);

  WeaponIndex weapon_ = 0;
  ShipId lock_ = ShipId::none;
  std::vector<ShipId> locking_;
  bool trigger_pulled_ = false;
  std::array<std::optional<double>, 256> fired_at_{};
  WeaponIndex last_fired_ = 0;
  std::string refusal_;
  double refused_at_ = 0;
};

/// In a player's words.
std::string explain(Refusal refusal);

}  // namespace homing::viewer
