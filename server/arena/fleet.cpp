#include "arena/fleet.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <utility>

#include "motion/ship_flight.hpp"

namespace homing {
namespace {

auto place_of(auto& ships, ShipId id) {
  return std::ranges::lower_bound(ships, id, {}, [](const Ship& ship) { return ship.entry.id; });
}

/// q and -q are one rotation, but a change of sign would cost bytes on the wire.
void continue_to(Pose& pose, Pose next) {
  if (glm::dot(pose.rotation, next.rotation) < 0) {
    next.rotation = -next.rotation;
  }
  pose = next;
}

Event ship_event(EventType type, const Ship& ship, Tick tick, ShipId by = ShipId::none) {
  return {.type = type,
          .tick = tick,
          .ship = ship.entry.id,
          .by = by,
          .position = to_metres(ship.point)};
}

template <typename Value>
void update_roster(Ship& ship, Value RosterEntry::* field, Value value, TickReport& report) {
  if (ship.entry.*field != value) {
    ship.entry.*field = value;
    report.roster_changes.push_back(ship.entry.id);
  }
}

bool is_sound(const Ship& ship, const RoomSpec& room) {
  const auto on_track = [](TrackPoint point) {
    constexpr auto kLimit = static_cast<int>(2 * kMaxArenaSize * kTrackUnitsPerMetre);
    return std::min({point.x, point.y, point.z}) >= -kLimit &&
           std::max({point.x, point.y, point.z}) <= kLimit;
  };
  return ship.entry.id != ShipId::none && ship.entry.team <= room.teams.size() &&
         is_valid({.name = ship.entry.name, .spec = ship.spec}) &&
         ship.entry.alive == (ship.slot != Slot::none) && std::isfinite(ship.entry.health) &&
         is_finite(ship.pose.position) && std::abs(glm::length(ship.pose.rotation) - 1) < 0.01F &&
         on_track(to_track(ship.pose.position)) && on_track(ship.point) && on_track(ship.step);
}

}  // namespace

ShipView view_of(const Ship& ship, int tick_rate) {
  return {.id = ship.entry.id,
          .life = ship.life,
          .pose = {to_metres(ship.point), to_rotation(to_attitude(ship.pose.rotation))},
          .velocity = to_velocity(ship.step, tick_rate)};
}

void Fleet::apply(const Command& command, TickReport& report) {
  const auto dispatch = [&]<typename Kind>(const Kind& kind) {
    if constexpr (std::is_same_v<Kind, command::AddShip>) {
      add(kind, report);
    } else if constexpr (!std::is_same_v<Kind, command::Fire> &&
                         !std::is_same_v<Kind, command::AnswerShot>) {
      const auto ship = place_of(ships_, kind.ship);
      if (ship != ships_.end() && ship->entry.id == kind.ship) {
        change(*ship, kind, report);
      }
    }
  };
  std::visit(dispatch, command);
}

void Fleet::fly(Tick tick, const Obstacles& obstacles) {
  for (Ship& ship : ships_) {
    if (!ship.entry.alive) {
      continue;
    }

    const bool moved = std::exchange(tracks_[index_of(ship.slot)].moved, false);
    const bool is_new = ship.born == tick;
    if (!moved && !is_new) {
      continue_to(ship.pose,
                  fly_ship(ship.pose, ship.stick, ship.spec, room_.tick_rate, obstacles));
    }

    const TrackPoint point = to_track(ship.pose.position);
    ship.step = is_new ? TrackPoint(0) : point - ship.point;
    ship.point = point;
  }
}

const Ship* Fleet::find(ShipId id) const {
  const auto ship = place_of(ships_, id);
  return ship != ships_.end() && ship->entry.id == id ? &*ship : nullptr;
}

const Ship* Fleet::in_slot(Slot slot) const {
  if (index_of(slot) >= tracks_.size() || tracks_[index_of(slot)].ship < 0) {
    return nullptr;
  }
  return &ships_[tracks_[index_of(slot)].ship];
}

bool Fleet::restore(std::span<const Ship> ships, std::span<const Tick> slots_free_from) {
  if (ships.size() > kMaxShips || slots_free_from.size() > kMaxSlots) {
    return false;
  }

  std::vector<bool> taken(slots_free_from.size());
  ShipId previous = ShipId::none;
  for (const Ship& ship : ships) {
    if (ship.entry.id <= previous || !is_sound(ship, room_)) {
      return false;
    }
    previous = ship.entry.id;

    if (ship.entry.alive) {
      if (index_of(ship.slot) >= taken.size() || taken[index_of(ship.slot)]) {
        return false;
      }
      taken[index_of(ship.slot)] = true;
    }
  }

  ships_.assign(ships.begin(), ships.end());
  free_from_.assign(slots_free_from.begin(), slots_free_from.end());
  tracks_.assign(free_from_.size(), {});
  index_tracks();
  return true;
}

void Fleet::add(const command::AddShip& command, TickReport& report) {
  if (command.ship == ShipId::none || find(command.ship) != nullptr || !is_valid(command) ||
      command.team > room_.teams.size() || ships_.size() == kMaxShips) {
    return;
  }

  const RosterEntry entry{.id = command.ship,
                          .name = command.name,
                          .team = command.team,
                          .is_player = command.is_player,
                          .radius = command.spec.radius,
                          .full_health = command.spec.health};
  const auto added =
      ships_.insert(place_of(ships_, command.ship), {.entry = entry, .spec = command.spec});
  if (added + 1 != ships_.end()) {
    index_tracks();
  }
  report.roster_changes.push_back(command.ship);
}

void Fleet::change(Ship& ship, const command::RemoveShip& command, TickReport& report) {
  end_track(ship, report);
  ships_.erase(place_of(ships_, command.ship));
  index_tracks();
  report.roster_changes.push_back(command.ship);
}

void Fleet::change(Ship& ship, const command::Spawn& command, TickReport& report) {
  const std::optional<Pose> pose = confined(command.pose, room_.level);
  const Slot slot = pose ? lowest_free_slot(report.tick) : Slot::none;
  if (slot == Slot::none) {
    return;
  }

  if (!ship.entry.alive) {
    ship.entry.health = ship.spec.health;
    update_roster(ship, &RosterEntry::alive, true, report);
  }
  end_track(ship, report);

  tracks_[index_of(slot)] = {.ship = static_cast<std::int32_t>(&ship - ships_.data())};
  ship.slot = slot;
  ++ship.life;
  ship.born = report.tick;
  ship.pose = *pose;
  ship.point = to_track(pose->position);
  report.ship_events.push_back(ship_event(EventType::spawned, ship, report.tick));
}

void Fleet::change(Ship& ship, const command::Destroy& command, TickReport& report) {
  if (ship.entry.alive) {
    end_track(ship, report);
    ship.entry.health = 0;
    update_roster(ship, &RosterEntry::alive, false, report);
    report.ship_events.push_back(ship_event(EventType::destroyed, ship, report.tick, command.by));
  }
}

void Fleet::change(Ship& ship, const command::Steer& command, TickReport& /*report*/) {
  ship.stick = command.stick;
}

void Fleet::change(Ship& ship, const command::Move& command, TickReport& /*report*/) {
  const std::optional<Pose> pose = confined(command.pose, room_.level);
  if (pose && ship.entry.alive) {
    continue_to(ship.pose, *pose);
    tracks_[index_of(ship.slot)].moved = true;
  }
}

void Fleet::change(Ship& ship, const command::SetHealth& command, TickReport& report) {
  if (ship.entry.alive && std::isfinite(command.health)) {
    const float health = std::clamp(command.health, 0.0F, ship.spec.health);
    update_roster(ship, &RosterEntry::health, health, report);
  }
}

void Fleet::change(Ship& ship, const command::SetScore& command, TickReport& report) {
  update_roster(ship, &RosterEntry::score, command.score, report);
}

void Fleet::change(Ship& ship, const command::SetTeam& command, TickReport& report) {
  if (command.team <= room_.teams.size()) {
    update_roster(ship, &RosterEntry::team, command.team, report);
  }
}

void Fleet::change(Ship& ship, const command::DeclareWin& /*command*/, TickReport& report) {
  report.ship_events.push_back(ship_event(EventType::won, ship, report.tick));
}

Slot Fleet::lowest_free_slot(Tick tick) {
  for (std::size_t index = 0; index < tracks_.size(); ++index) {
    if (tracks_[index].ship < 0 && free_from_[index] <= tick) {
      return static_cast<Slot>(index);
    }
  }
  if (tracks_.size() == kMaxSlots) {
    return Slot::none;
  }

  tracks_.emplace_back();
  free_from_.push_back(tick);
  return static_cast<Slot>(tracks_.size() - 1);
}

void Fleet::end_track(Ship& ship, TickReport& report) {
  if (ship.slot == Slot::none) {
    return;
  }

  // A track that began in this same step has no point yet, so nobody has heard of it.
  if (ship.born != report.tick) {
    report.ended_tracks.push_back(ship.slot);
    free_from_[index_of(ship.slot)] = report.tick + (room_.tick_rate + 1);
  }
  tracks_[index_of(ship.slot)] = {};
  ship.slot = Slot::none;
  ship.step = TrackPoint(0);
}

void Fleet::index_tracks() {
  for (std::size_t index = 0; index < ships_.size(); ++index) {
    if (ships_[index].slot != Slot::none) {
      tracks_[index_of(ships_[index].slot)].ship = static_cast<std::int32_t>(index);
    }
  }
}

}  // namespace homing
