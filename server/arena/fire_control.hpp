#pragma once

#include <map>
#include <vector>

#include "arena/arena.hpp"
#include "homing/rules.hpp"

namespace homing {

/// A fire command as it came from the network: any field may hold anything.
struct FireRequest {
  ShipId ship = ShipId::none;
  ShotId shot = ShotId::none;
  WeaponIndex weapon = 0;
  glm::vec3 aim{0};
  ShipId target = ShipId::none;
  Tick seen{};  ///< The shooter's render tick. The lock is judged against the target then.
  MissileId target_missile = MissileId::none;
};

/// Judges players' shots. It holds their cooldowns, and the recent tracks that locks rewind to.
class FireControl {
 public:
  /// `arena` must outlive it.
  FireControl(const Arena& arena, float max_rewind_seconds);

  void add_player(ShipId ship);
  void remove_player(ShipId ship);

  /// Whether the shot may be fired in the next step. `game` knows who will be alive by then.
  [[nodiscard]] Refusal check(const FireRequest& request, const Game& game) const;

  void start_cooldown(ShipId ship, WeaponIndex weapon);

  /// For a shot that passed the checks but launched nothing.
  void cancel_cooldown(ShipId ship, WeaponIndex weapon);
  void cancel_all_cooldowns();

  /// Call it after every step.
  void remember_tracks();

 private:
  [[nodiscard]] Refusal check_lock(const FireRequest& request, const ShipStatus& shooter,
                                   const Game& game) const;
  [[nodiscard]] Refusal check_missile_lock(const FireRequest& request, const ShipStatus& shooter,
                                           const Game& game) const;
  [[nodiscard]] glm::vec3 position_seen(const Ship& target, Tick seen) const;
  [[nodiscard]] std::size_t history_index(Slot slot, Tick tick) const;
  void set_ready(ShipId ship, WeaponIndex weapon, Tick tick);

  const Arena& arena_;
  std::int64_t max_rewind_ticks_;
  std::size_t ring_size_;
  std::vector<TrackPoint> history_;            ///< A ring of the latest points for each slot.
  std::map<ShipId, std::vector<Tick>> ready_;  ///< By weapon: the first tick at which it may fire.
};

}  // namespace homing
