#pragma once

#include <map>
#include <span>
#include <vector>

#include "arena/arena.hpp"
#include "homing/rules.hpp"
#include "world/magazine.hpp"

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

/// Whom a player is locking, as it came from the network.
struct LockRequest {
  WeaponIndex weapon = 0;
  std::vector<ShipId> targets;
  std::int64_t ticks_behind = 0;  ///< How long ago the player sees them.
};

struct HeldLock {
  ShipId shooter = ShipId::none;
  ShipId target = ShipId::none;
  WeaponIndex weapon = 0;
  std::int64_t ticks = 0;  ///< For which the target has been in sight without a break.
};

/// Judges players' shots. It holds their cooldowns, magazines and locks, and the recent tracks that
/// locks rewind to.
class FireControl {
 public:
  /// `arena` must outlive it.
  FireControl(const Arena& arena, float max_rewind_seconds);

  /// A player, or a ship of the rules that fires as one. Adding it again changes nothing.
  void add_gunner(ShipId ship);
  void remove_gunner(ShipId ship);

  /// Whether the shot may be fired in the next step. `game` knows who will be alive by then.
  [[nodiscard]] Refusal check(const FireRequest& request, const Game& game) const;

  /// The shooter's other complete locks, with which the shot's target shares the salvo.
  [[nodiscard]] std::vector<ShipId> other_targets(const FireRequest& request) const;

  /// Starts the cooldown, and takes a shot from the magazine.
  void spend(ShipId ship, WeaponIndex weapon);

  /// For a shot that passed the checks but launched nothing.
  void refund(ShipId ship, WeaponIndex weapon);
  void refill(ShipId ship);

  /// Ends every cooldown, and fills every magazine.
  void reset();

  /// By weapon. Empty for a ship that is no gunner.
  [[nodiscard]] std::span<const Magazine> magazines(ShipId ship) const;
  void set_shots_left(ShipId ship, WeaponIndex weapon, int shots);

  /// Holds until the next call. The shots of the next step are still judged by the old locks, so a
  /// player may fire and let go at once.
  void lock(ShipId ship, const LockRequest& request);

  /// Those whose targets are in sight, as of the last step.
  [[nodiscard]] std::span<const HeldLock> locks_of(ShipId shooter) const;

  /// The same, the longest held first.
  [[nodiscard]] std::span<const HeldLock> locks_on(ShipId target) const;

  /// Call it after every step.
  void after_step(const Game& game);

 private:
  struct Gunner {
    std::vector<Tick> ready;  ///< By weapon: the first tick at which it may fire.
    std::vector<Magazine> magazines;
  };

  [[nodiscard]] Refusal check_lock(const FireRequest& request, const ShipStatus& shooter,
                                   const Game& game) const;
  [[nodiscard]] Refusal check_missile_lock(const FireRequest& request, const ShipStatus& shooter,
                                           const Game& game) const;
  [[nodiscard]] std::int64_t ticks_held(ShipId shooter, WeaponIndex weapon, ShipId target) const;
  [[nodiscard]] std::int64_t ticks_to_lock(WeaponIndex weapon) const;
  void remember_tracks();
  void time_locks(const Game& game);
  [[nodiscard]] glm::vec3 position_seen(const Ship& target, Tick seen) const;
  [[nodiscard]] std::size_t history_index(Slot slot, Tick tick) const;
  Gunner* gunner_of(ShipId ship);

  const Arena& arena_;
  std::int64_t max_rewind_ticks_;
  std::size_t ring_size_;
  std::vector<TrackPoint> history_;  ///< A ring of the latest points for each slot.
  std::map<ShipId, Gunner> gunners_;
  std::map<ShipId, LockRequest> locking_;  ///< Only those with targets.
  std::vector<HeldLock> by_shooter_;
  std::vector<HeldLock> by_target_;
};

}  // namespace homing
