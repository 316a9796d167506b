#pragma once

#include <memory>
#include <optional>
#include <span>

#include "arena/arena_state.hpp"
#include "arena/collisions.hpp"
#include "arena/commands.hpp"
#include "arena/decoys.hpp"
#include "arena/fleet.hpp"
#include "arena/interceptions.hpp"
#include "arena/property_store.hpp"
#include "arena/ship_search.hpp"
#include "arena/tick_report.hpp"
#include "homing/game_settings.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// Where a room's counters start. Tests start them near the limits of narrower types.
struct FirstCounts {
  Tick tick{0};  ///< The first step is the tick after it.
  ShipId ship{1};
  MissileId missile{1};
};

/// One room's world. It applies commands and reports what happened, and knows no rules.
class Arena {
 public:
  Arena(RoomSpec room, int missiles_per_room, FirstCounts first = {});

  /// Shares the room, and the index of its level, with whoever else holds them.
  Arena(std::shared_ptr<const RoomSpec> room, int missiles_per_room, FirstCounts first,
        std::optional<Obstacles> obstacles);

  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Plays one tick. The report is valid until the next step.
  const TickReport& step(std::span<const Command> commands);

  /// The last tick that was stepped.
  [[nodiscard]] Tick tick() const { return report_.tick; }

  [[nodiscard]] const RoomSpec& room() const { return room_; }
  [[nodiscard]] const Obstacles& obstacles() const { return obstacles_; }

  /// Dead ones too, by rising id.
  [[nodiscard]] std::span<const Ship> ships() const { return fleet_.ships(); }
  [[nodiscard]] const Ship* find(ShipId id) const { return fleet_.find(id); }
  [[nodiscard]] const Ship* in_slot(Slot slot) const { return fleet_.in_slot(slot); }
  [[nodiscard]] const Swarm& missiles() const { return stepper_.missiles(); }
  [[nodiscard]] MissileId next_missile() const { return next_missile_; }
  [[nodiscard]] const PropertyStore& properties() const { return properties_; }

  /// The team that it was fired for.
  [[nodiscard]] TeamIndex team_of(const Missile& missile) const {
    return room_.teams.empty() ? 0 : homing::team_of(missile.team, missile.owner, ships());
  }

  /// A missile as clients and replays show it.
  [[nodiscard]] MissileView view_of(const Missile& missile) const;

  /// For a launch of the last step.
  [[nodiscard]] Event event_of(const Launch& launch) const;

  /// Reuses the storage of `state`.
  void save(ArenaState& state) const;

  /// Changes nothing and returns false if no arena with these settings could be in `state`.
  [[nodiscard]] bool restore(const ArenaState& state);

  /// Covers all that `save` writes. It reads every missile.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  void begin_report();
  void apply_ship_commands(std::span<const Command> commands);
  void clear_missiles(std::span<const Command> commands);
  void direct_missiles(std::span<const Command> commands);
  void handle_lost_targets(std::span<const MissileId> orphans, std::span<const Command> commands);
  void fly_ships(Targets& targets);
  void find_contacts(const FlownRows& rows);
  void end_missiles();
  void launch_missiles(std::span<const Command> commands);
  void relock_missiles(std::span<const MissileId> blinded);
  void report_missile_ends();

  void apply_to_properties(const Command& command);
  void handle_lost_target(const Missile& missile, Tick lost_at);
  void replace_target(const Missile& missile, Tick lost_at, std::vector<Retarget>& retargets);
  void end_intercepted(std::span<const Interceptions::Contact> contacts);
  void end_collided(std::span<const Collisions::Contact> contacts);
  void split_missiles();
  void decoy_missiles();
  [[nodiscard]] Slot nearest_enemy(const Missile& missile, Tick lost_at);
  ShipSearch& lockable_ships();
  ShotResult launch(const command::Fire& fire);

  std::shared_ptr<const RoomSpec> shared_room_;
  const RoomSpec& room_;
  std::size_t missile_limit_;
  Obstacles obstacles_;
  Fleet fleet_;
  PropertyStore properties_;
  MissileStepper stepper_;
  MissileId next_missile_;
  TickReport report_;
  Collisions collisions_;
  Interceptions interceptions_;
  Decoys decoys_;
  std::vector<MissileId> splitting_;

  /// By index into ships(). It is filled when first needed after the ships have changed.
  ShipSearch lockable_;
  bool is_lockable_stale_ = true;

  /// What a ClearMissiles ended in this step. They are the first of the stepper's ends.
  std::vector<Missile> cleared_;
  std::size_t directed_ = 0;  ///< The first of the report's retargets are the rules', by id.
};

}  // namespace homing
