#pragma once

#include <array>
#include <optional>
#include <string>

#include "homing/client_types.hpp"
#include "viewer/scene/frame.hpp"

namespace homing::viewer {

struct FireCommand {
  WeaponIndex weapon = 0;
  glm::vec3 aim{0};
  ShipId target = ShipId::none;
};

/// The player's choices: the weapon, the lock, and when the trigger becomes a shot.
class Pilot {
 public:
  void choose_weapon(const RoomSpec& room, int weapon);
  void lock_on(ShipId ship) { lock_ = ship; }

  /// Locks the enemy nearest the nose, or the next one out if there is a lock already.
  void lock_next(const Frame& frame);

  /// Fires once, as soon as the weapon is ready.
  void pull_trigger() { trigger_pulled_ = true; }

  /// Call once a frame. A held trigger fires whenever the weapon is ready.
  std::optional<FireCommand> update(const Frame& frame, bool trigger_held);

  void hear(const ShotNews& news, double seconds);

  [[nodiscard]] WeaponIndex weapon() const { return weapon_; }
  [[nodiscard]] ShipId lock() const { return lock_; }

  /// From 0 after a shot to 1 when the weapon is ready.
  [[nodiscard]] float readiness(const Frame& frame, WeaponIndex weapon) const;

  /// Why the server would refuse the lock, as far as the drawn world tells.
  [[nodiscard]] Refusal lock_fault(const Frame& frame) const;

  /// Why a shot was refused a moment ago, in words, or else nothing.
  [[nodiscard]] std::string recent_refusal(double seconds) const;

 private:
  WeaponIndex weapon_ = 0;
  ShipId lock_ = ShipId::none;
  bool trigger_pulled_ = false;
  std::array<std::optional<double>, 256> fired_at_{};
  WeaponIndex last_fired_ = 0;
  std::string refusal_;
  double refused_at_ = 0;
};

/// In a player's words.
std::string explain(Refusal refusal);

}  // namespace homing::viewer
