#include "arena/ship.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>

namespace homing {
namespace {

template <typename Value>
bool update(Value& field, Value value) {
  if (field == value) {
    return false;
  }
  field = value;
  return true;
}

/// Each call returns whether the command has an effect.
struct CommandEffect {
  bool operator()(const command::RemoveShip& /*remove*/) const {
    ship.entry.alive = false;
    return true;
  }

  bool operator()(const command::Spawn& spawn) const {
    const std::optional<Pose> pose = confined(spawn.pose, room.level);
    if (!pose) {
      return false;
    }
    if (update(ship.entry.alive, true)) {
      ship.entry.health = ship.spec.health;
    }
    ++ship.life;
    ship.pose = *pose;
    ship.step = TrackPoint(0);
    ship.momentum = {};
    return true;
  }

  bool operator()(const command::Destroy& /*destroy*/) const {
    if (!update(ship.entry.alive, false)) {
      return false;
    }
    ship.entry.health = 0;
    ship.step = TrackPoint(0);
    return true;
  }

  bool operator()(const command::Move& move) const {
    const std::optional<Pose> pose = confined(move.pose, room.level);
    if (!pose || !ship.entry.alive) {
      return false;
    }
    continue_to(ship.pose, *pose);
    return true;
  }

  bool operator()(const command::SetHealth& set) const {
    return ship.entry.alive && std::isfinite(set.health) &&
           update(ship.entry.health, std::clamp(set.health, 0.0F, ship.spec.health));
  }

  bool operator()(const command::Refit& refit) const {
    if (!is_valid(refit.spec) || refit.ship_class > room.classes.size()) {
      return false;
    }
    RosterEntry& entry = ship.entry;
    if (refit.spec.health != entry.full_health) {
      const float share = entry.full_health > 0 ? entry.health / entry.full_health : 1;
      entry.health = entry.alive ? share * refit.spec.health : 0;
    }
    entry.radius = refit.spec.radius;
    entry.full_health = refit.spec.health;
    const bool is_new_class = update(entry.ship_class, refit.ship_class);
    return update(ship.spec, refit.spec) || is_new_class;
  }

  bool operator()(const command::SetTeam& set) const {
    return set.team <= room.teams.size() && update(ship.entry.team, set.team);
  }

  bool operator()(const command::SetScore& set) const {
    return update(ship.entry.score, set.score);
  }
  bool operator()(const command::Steer& steer) const { return update(ship.stick, steer.stick); }
  bool operator()(const command::DeclareWin& /*win*/) const { return true; }

  template <typename Other>
    requires(!ChangesAShip<Other>)
  bool operator()(const Other& /*other*/) const {
    return false;
  }

  Ship& ship;
  const RoomSpec& room;
};

}  // namespace

ShipView view_of(const Ship& ship, int tick_rate) {
  return {.id = ship.entry.id,
          .life = ship.life,
          .pose = {to_metres(ship.point), to_rotation(to_attitude(ship.pose.rotation))},
          .velocity = to_velocity(ship.step, tick_rate)};
}

std::optional<Ship> make_ship(const command::AddShip& command, const RoomSpec& room) {
  if (command.ship == ShipId::none || !is_valid(command) || command.team > room.teams.size()) {
    return std::nullopt;
  }
  return Ship{.entry = {.id = command.ship,
                        .name = command.name,
                        .team = command.team,
                        .is_player = command.is_player,
                        .radius = command.spec.radius,
                        .full_health = command.spec.health,
                        .traits = command.traits},
              .spec = command.spec};
}

bool apply_command(const Command& command, Ship& ship, const RoomSpec& room) {
  assert(ship_changed_by(command) == ship.entry.id);
  return std::visit(CommandEffect{ship, room}, command);
}

void continue_to(Pose& pose, Pose next) {
  if (glm::dot(pose.rotation, next.rotation) < 0) {
    next.rotation = -next.rotation;
  }
  pose = next;
}

}  // namespace homing
