#pragma once

// One tick in the life of every missile. The arena, a client's replica and its missile clocks all
// step missiles through this class. They differ only in how they learn what happens: the arena
// decides it, the replica reads it in a block, and the clocks guess.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "motion/obstacles.hpp"
#include "motion/swarm.hpp"

namespace homing {

/// A missile that leaves a ship, or its parent, and first moves in the next tick.
struct Launch {
  MissileId id = MissileId::none;
  ShipId owner = ShipId::none;
  Slot owner_slot = Slot::none;  ///< none unless `origin` is that track's point at this tick.
  Slot target = Slot::none;
  TrackPoint origin{0};
  Aim aim{};
  WeaponIndex weapon = 0;
  std::optional<TeamIndex> team;
  TrackPoint muzzle{0};         ///< From `origin` to where it starts.
  TrackPoint launcher_step{0};  ///< How far what it leaves moves in a tick.
  MissileId target_missile = MissileId::none;
  MissileId ancestor = MissileId::none;
  SalvoPlace salvo{};  ///< What `aim` follows from, unless it is a child.
};

/// As it is at `tick`, when it is launched.
Missile missile_of(const Launch& launch, const WeaponSpec& weapon, int tick_rate, Tick tick);

/// `target` is the ship in the slot that the missile chases.
Event event_of(const Launch& launch, Tick tick, ShipId target);

struct Retarget {
  MissileId id = MissileId::none;
  Slot target = Slot::none;
  MissileId target_missile = MissileId::none;  ///< Only in the relock phase, for a flare.
};

/// `ship` is the one that the missile chased until now.
Event decoy_event(const Missile& missile, Tick tick, ShipId ship);

/// A missile that becomes its weapon's `next`.
struct Split {
  MissileId id = MissileId::none;
  MissileId first_child = MissileId::none;  ///< Their ids are consecutive.
  int children = 0;                         ///< Fewer than `next.count` where space is short.
};

/// Any end but expiry and a split.
struct MissileEnd {
  MissileId id = MissileId::none;
  EventType type = EventType::hit;
  TrackPoint point{0};         ///< Of the ship that was hit, or else of the missile.
  ShipId ship = ShipId::none;  ///< The one that was hit, or whose missile intercepted it.
  glm::vec3 offset{0};         ///< For a hit: the round_offset from `point` to the missile.
};

struct EndedMissile {
  Missile missile;  ///< As it last was.
  Event event;
};

/// Appends the missiles of a tile that obstacles stop in this tick, by rising row.
void find_blocked(const Obstacles& obstacles, const FlownRows& rows,
                  std::vector<RowContact>& blocked);

/// A copyable value. Assigning reuses the destination's storage.
class MissileStepper {
 public:
  /// The caller's parts of a tick, in the order in which they are called. Any may be left out.
  struct Hooks {
    /// Gets the missiles that have just lost their targets. It may call retarget() and end().
    std::function<void(std::span<const MissileId> orphans)> retarget;

    /// Sets where each chased ship is at this tick.
    std::function<void(Targets& targets)> move_targets;

    /// Gets each tile of missiles as soon as it has flown, while it is in the cache.
    std::function<void(const FlownRows& rows)> find_contacts;

    /// May call end() and split(). Missiles expire after it, so that one can hit in its last tick.
    std::function<void()> end;

    /// May call launch(), into the space that this tick's ends have made.
    std::function<void()> launch;

    /// Gets the missiles whose targets left their seekers' cones in this tick, some of which may
    /// have ended since. It may call retarget() and end().
    std::function<void(std::span<const MissileId> blinded)> relock;
  };

  /// `usual_ends` is how many missiles may lose their targets or end in a tick without allocating.
  explicit MissileStepper(const RoomSpec& room, std::size_t usual_ends = 0);

  /// Plays one tick: lose targets, retarget, fly, end, expire, launch, relock. `ended_tracks` are
  /// those whose last point was the previous tick's.
  void step(Tick tick, std::span<const Slot> ended_tracks, const Hooks& hooks);

  // For hooks. The first three do nothing to an unknown missile.
  void retarget(const Retarget& retarget);
  void end(const MissileEnd& end);
  void split(const Split& split);
  void launch(const Launch& launch);

  /// Those that ended or expired in the latest step, in that step's order.
  [[nodiscard]] std::span<const EndedMissile> ended() const { return ended_; }

  /// Those that the latest step's splits made, in that step's order.
  [[nodiscard]] std::span<const Launch> children() const { return children_; }

  /// Where the ships were in the latest flight.
  [[nodiscard]] const Targets& targets() const { return targets_; }

  [[nodiscard]] const Swarm& missiles() const { return swarm_; }

  // For missiles in mid-flight that a client or a replay hears of, or stops following.
  void add(std::span<const Missile> missiles);
  std::optional<Missile> forget(MissileId id);
  void clear();

 private:
  enum class Phase : std::uint8_t { idle, retarget, fly, end, launch, relock };

  void lose_targets(std::span<const Slot> ended_tracks, const Hooks& hooks);
  void fly(const Hooks& hooks);
  void relock(const Hooks& hooks);
  void run(Phase phase, const std::function<void()>& hook);
  void expire();
  Event& note_end(const Missile& missile, EventType type, glm::vec3 position);

  std::shared_ptr<const std::vector<WeaponSpec>> weapons_;
  int tick_rate_;
  Swarm swarm_;
  Tick tick_{};
  Phase phase_ = Phase::idle;
  std::vector<EndedMissile> ended_;
  std::vector<Launch> children_;

  // Scratch space, kept between ticks so that a tick need not allocate.
  Targets targets_;
  std::vector<MissileId> orphans_;
  std::vector<Missile> expired_;
};

}  // namespace homing
