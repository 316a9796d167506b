#pragma once

// Every missile of a room. The server and its clients run this same class on the same inputs, and
// get the same bits. Both follow this order in a tick:
//
//   lose_targets, retarget, fly, remove, expire, add (the launches)

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "homing/ids.hpp"
#include "homing/specs.hpp"
#include "world/track.hpp"

namespace homing {

/// Raised whenever any bit of a missile's flight changes.
constexpr std::uint32_t kMotionVersion = 1;

/// Where the ships are at one tick, as missiles see them.
class Targets {
 public:
  /// Grows the table as needed. `slot` is below kMaxSlots.
  void set(Slot slot, glm::vec3 position, glm::vec3 velocity);
};

/// All that decides a missile's future.
struct Missile {
  MissileId id = MissileId::none;
  Tick launched{};
  ShipId owner = ShipId::none;
  Slot target = Slot::none;
  Pose pose;
  WeaponIndex weapon = 0;

  bool operator==(const Missile&) const = default;
};

/// Where a launch along `aim` starts: at the owner's track point, without roll.
Pose launch_pose(TrackPoint from, Aim aim);

/// The direction of missile `index` of a salvo.
Aim salvo_aim(const WeaponSpec& weapon, Aim aim, int index);

/// A missile launched at tick T flies in ticks T + 1 to T + lifetime_ticks, and then expires.
int lifetime_ticks(const WeaponSpec& weapon, int tick_rate);

/// The speed in the tick that makes a missile `age` ticks old.
float missile_speed(const WeaponSpec& weapon, int tick_rate, std::int64_t age, bool has_target);

/// Checksums add up with wrapping, so a set's checksum does not depend on its order.
std::uint32_t checksum(const Missile& missile);

/// A copyable value. Assigning reuses the destination's storage.
class Swarm {
 public:
  Swarm(std::span<const WeaponSpec> weapons, int tick_rate);

  /// Adds a missile, newly launched or in flight, and replaces one with the same id. Cheapest in
  /// rising order of id.
  void add(const Missile& missile);

  /// Adds many, ordered by rising id, in one pass.
  void add(std::span<const Missile> missiles);

  /// Leaves every missile that chases one of `slots` without a target, and appends their ids.
  void lose_targets(std::span<const Slot> slots, std::vector<MissileId>& orphans);

  /// Does nothing to an unknown id.
  void retarget(MissileId id, Slot target);

  /// Steers and moves every missile through `tick`. A slot that was never set is at the origin.
  void fly(Tick tick, const Targets& targets);

  std::optional<Missile> remove(MissileId id);

  /// Removes the missiles whose last tick of flight is `tick` or earlier, and appends them.
  void expire(Tick tick, std::vector<Missile>& expired);

  void clear();

  [[nodiscard]] std::optional<Missile> find(MissileId id) const;
  [[nodiscard]] std::size_t size() const;

  /// Replaces `missiles` with all of them, by rising id.
  void list(std::vector<Missile>& missiles) const;

  /// The sum of every missile's checksum.
  [[nodiscard]] std::uint32_t checksum() const;
};

}  // namespace homing
