#pragma once

// A room at one moment, as a client draws it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "homing/ids.hpp"
#include "homing/specs.hpp"

namespace homing {

/// How a ship takes part. An object, such as a pickup or a turret, is a ship with a kind.
struct ShipTraits {
  std::string kind;      ///< The game's own word for what to draw. Empty for an ordinary ship.
  bool lockable = true;  ///< Players and drones may fire at it, and missiles turn to it.
  bool solid = true;     ///< Missiles and blasts hit it.
  bool listed = true;    ///< It belongs on a scoreboard.

  bool operator==(const ShipTraits&) const = default;
};

/// A ship's line on the scoreboard. Every ship has one, alive or dead, in view or not.
struct RosterEntry {
  ShipId id = ShipId::none;
  std::string name;
  TeamIndex team = 0;
  bool is_player = false;
  float radius = 0;
  float full_health = 0;
  float health = 0;
  std::int32_t score = 0;
  bool alive = false;
  ShipTraits traits{};
  ClassIndex ship_class = 0;

  bool operator==(const RosterEntry&) const = default;
};

struct ShipView {
  ShipId id = ShipId::none;
  std::uint32_t life = 0;  ///< Changes when the ship respawns: do not blend across a change.
  Pose pose;
  glm::vec3 velocity{0};
};

struct MissileView {
  MissileId id = MissileId::none;
  ShipId owner = ShipId::none;
  ShipId target = ShipId::none;
  Pose pose;
  float speed = 0;  ///< Along the nose, which is always the way that it moves.
  Tick launched{};
  ShotId shot = ShotId::none;  ///< Set on the local player's own missiles.
  float opacity = 1;           ///< 0 while a predicted hit awaits the server's verdict.
  WeaponIndex weapon = 0;
  MissileId target_missile = MissileId::none;  ///< What it chases in place of a ship.
  MissileId ancestor = MissileId::none;        ///< For a child of `next`: the one that was fired.
};

enum class EventType : std::uint8_t {
  launch,       ///< `missile` left `by`, chasing `ship`.
  hit,          ///< `missile`, fired by `by`, struck `ship`.
  expired,      ///< `missile` reached the end of its lifetime.
  blocked,      ///< `missile` struck an obstacle.
  detonated,    ///< `missile` blew up: it lost its target, met a missile, or the rules ended it.
  left_view,    ///< `missile` flies on, but this client is no longer told about it.
  spawned,      ///< `ship` began a life.
  destroyed,    ///< `ship` was destroyed, by `by` if anyone.
  won,          ///< `ship` won the round, for its team if it has one.
  draw,         ///< The round ended with no winner.
  split,        ///< `missile` became its weapon's `next`. Each child has a `launch`.
  intercepted,  ///< `missile`, fired by `by`, was shot down by a missile of `ship`.
  decoyed,      ///< `missile`, fired by `by`, now chases a flare of `ship`.
};

struct Event {
  EventType type = EventType::launch;
  WeaponIndex weapon = 0;
  Tick tick{};
  MissileId missile = MissileId::none;
  ShipId ship = ShipId::none;
  ShipId by = ShipId::none;
  glm::vec3 position{0};
  glm::vec3 offset{0};  ///< For a hit: from the ship's centre to `position`.

  bool operator==(const Event&) const = default;
};

struct World {
  Tick tick{};
  float fraction = 0;                 ///< How far past `tick`, from 0 up to 1.
  std::vector<ShipView> ships;        ///< Alive and in view, by rising id.
  std::vector<MissileView> missiles;  ///< By rising id.
  std::vector<Event> events;          ///< Those that came due since the previous World.
};

/// Why a fire command launched nothing.
enum class Refusal : std::uint8_t {
  none,
  bad_aim,
  unknown_weapon,
  unknown_target,
  not_alive,
  cooldown,
  out_of_range,
  out_of_angle,
  obstructed,
  too_many_missiles,
  forbidden,    ///< By the room's rules.
  stale,        ///< It reached the server over a second late.
  no_lock,      ///< The target has not been locked for the weapon's `lock_seconds`.
  empty,        ///< The magazine is spent.
  not_carried,  ///< The ship's class lacks the weapon.
};

/// The enumerator's own spelling, such as "out_of_range".
std::string_view name_of(Refusal refusal);
std::string_view name_of(EventType type);

}  // namespace homing
