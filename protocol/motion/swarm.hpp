#pragma once

// Every missile of a room, stored to be flown fast. The server and its clients run this same class
// on the same inputs, and get the same bits. MissileStepper calls it in the order of a tick.

#include <optional>
#include <span>
#include <vector>

#include "motion/missile.hpp"
#include "motion/missile_batch.hpp"
#include "motion/missile_rows.hpp"
#include "motion/targets.hpp"

namespace homing {

/// A copyable value. Assigning reuses the destination's storage.
class Swarm {
 public:
  Swarm(std::span<const WeaponSpec> weapons, int tick_rate);

  /// Adds a missile, newly launched or in flight, and replaces one with the same id. Cheapest in
  /// rising order of id.
  void add(const Missile& missile);

  /// Adds many, ordered by rising id, in one pass.
  void add(std::span<const Missile> missiles);

  /// Leaves every missile that chases one of `slots` without a target, and appends their ids in
  /// rising order.
  void lose_targets(std::span<const Slot> slots, std::vector<MissileId>& orphans);

  /// Shows each missile that chases another where that is going in `tick`. Those whose targets are
  /// gone are left without one, and join `orphans`, which stay in rising order.
  void sight_missiles(Tick tick, std::vector<MissileId>& orphans);

  /// Does nothing to an unknown id. A `target_missile` is not seen until sight_missiles.
  void retarget(MissileId id, Slot target, MissileId target_missile = MissileId::none);

  /// Steers and moves every missile through `tick`. A slot that was never set is at the origin.
  void fly(Tick tick, const Targets& targets);

  /// The same, and calls `visit(const FlownRows&)` on each tile while it is still in the cache.
  /// `visit` must not change the swarm.
  template <typename Visit>
  void fly(Tick tick, const Targets& targets, Visit&& visit) {
    TileVectors from;
    blinded_.clear();
    for (MissileBatch& batch : batches_) {
      for (std::size_t tile = 0; tile < batch.tiles(); ++tile) {
        visit(batch.fly(tile, tick, targets, from, blinded_));
      }
    }
  }

  /// Those whose targets left their seekers' cones in the latest flight, by weapon and then by id.
  [[nodiscard]] std::span<const MissileId> blinded() const { return blinded_; }

  std::optional<Missile> remove(MissileId id);

  /// Removes the missiles whose last tick of flight is `tick` or earlier, and appends them by
  /// rising id.
  void expire(Tick tick, std::vector<Missile>& expired);

  void clear();

  [[nodiscard]] std::optional<Missile> find(MissileId id) const;
  [[nodiscard]] std::size_t size() const;

  /// Replaces `missiles` with all of them, by rising id.
  void list(std::vector<Missile>& missiles) const;

  /// The sum of every missile's checksum.
  [[nodiscard]] std::uint32_t checksum() const;

  [[nodiscard]] std::size_t weapon_count() const { return batches_.size(); }
  [[nodiscard]] MissileRows rows(WeaponIndex weapon) const { return batches_[weapon].rows(); }

 private:
  std::vector<MissileBatch> batches_;  ///< By weapon.
  std::vector<MissileId> blinded_;
};

}  // namespace homing
