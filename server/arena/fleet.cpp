#include "arena/fleet.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <tuple>
#include <utility>

#include "motion/ship_flight.hpp"

namespace homing {
namespace {

/// Slower than this is a touch.
constexpr float kSlowestCrash = 1;
constexpr float kFastestShip = 1e9F;

auto place_of(auto& ships, ShipId id) {
  return std::ranges::lower_bound(ships, id, {}, [](const Ship& ship) { return ship.entry.id; });
}

Event ship_event(EventType type, const Ship& ship, Tick tick, ShipId by = ShipId::none) {
  return {.type = type,
          .tick = tick,
          .ship = ship.entry.id,
          .by = by,
          .position = to_metres(to_track(ship.pose.position))};
}

/// The parts of a roster entry that commands change.
auto standing_of(const RosterEntry& entry) {
  return std::tuple(entry.alive, entry.health, entry.score, entry.team, entry.ship_class,
                    entry.radius, entry.full_health);
}

bool is_sound(const Ship& ship, const RoomSpec& room) {
  const auto on_track = [](TrackPoint point) {
    constexpr auto kLimit = static_cast<int>(2 * kMaxArenaSize * kTrackUnitsPerMetre);
    return std::min({point.x, point.y, point.z}) >= -kLimit &&
           std::max({point.x, point.y, point.z}) <= kLimit;
  };
  return ship.entry.id != ShipId::none && ship.entry.team <= room.teams.size() &&
         is_valid({.name = ship.entry.name, .spec = ship.spec, .traits = ship.entry.traits}) &&
         ship.entry.alive == (ship.slot != Slot::none) && std::isfinite(ship.entry.health) &&
         is_finite(ship.pose.position) && std::abs(glm::length(ship.pose.rotation) - 1) < 0.01F &&
         on_track(to_track(ship.pose.position)) && on_track(ship.point) && on_track(ship.step) &&
         ship.entry.ship_class <= room.classes.size() && ship.momentum.boost >= 0 &&
         glm::length(ship.momentum.velocity) <= kFastestShip;
}

}  // namespace

TeamIndex team_of(std::optional<TeamIndex> kept, ShipId owner, std::span<const Ship> ships) {
  if (kept) {
    return *kept;
  }
  const auto ship = place_of(ships, owner);
  return ship != ships.end() && ship->entry.id == owner ? ship->entry.team : 0;
}

void Fleet::apply(const Command& command, TickReport& report) {
  if (const auto* added = std::get_if<command::AddShip>(&command)) {
    add(*added, report);
  } else if (std::holds_alternative<command::DeclareDraw>(command)) {
    report.ship_events.push_back({.type = EventType::draw, .tick = report.tick});
  } else if (const ShipId id = ship_changed_by(command); id != ShipId::none) {
    const auto ship = place_of(ships_, id);
    if (ship != ships_.end() && ship->entry.id == id) {
      change(*ship, command, report);
    }
  }
}

void Fleet::fly(const Obstacles& obstacles, TickReport& report) {
  for (Ship& ship : ships_) {
    assert(ship.entry.alive == (ship.slot != Slot::none));
    if (!ship.entry.alive) {
      continue;
    }

    const bool moved = std::exchange(tracks_[index_of(ship.slot)].moved, false);
    const bool is_new = ship.born == report.tick;
    if (!moved && !is_new) {
      fly(ship, obstacles, report);
    }

    const TrackPoint point = to_track(ship.pose.position);
    ship.step = is_new ? TrackPoint(0) : point - ship.point;
    ship.point = point;
  }
}

/// A ship that rests on the ground or leans on a wall runs into it in every tick. Only what is
/// beyond that counts as a crash.
void Fleet::fly(Ship& ship, const Obstacles& obstacles, TickReport& report) {
  const ShipSpec& spec = ship.spec;
  const FlownShip flown =
      fly_ship(ship.pose, ship.momentum, ship.stick, spec, room_.tick_rate, obstacles);
  continue_to(ship.pose, flown.pose);
  ship.momentum = flown.momentum;

  float& pressing = tracks_[index_of(ship.slot)].pressing;
  if (flown.impact_speed - pressing > kSlowestCrash) {
    report.crashes.push_back({ship.entry.id, flown.impact_speed - pressing});
  }
  pressing = flown.impact_speed;
  if (pressing > 0 && spec.acceleration > 0) {
    pressing = std::min(pressing,
                        (spec.acceleration + spec.gravity) / static_cast<float>(room_.tick_rate));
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
  std::optional<Ship> ship = make_ship(command, room_);
  if (!ship || find(command.ship) != nullptr || ships_.size() == kMaxShips) {
    return;
  }

  const auto added = ships_.insert(place_of(ships_, command.ship), *std::move(ship));
  if (added + 1 != ships_.end()) {
    index_tracks();
  }
  report.roster_changes.push_back(command.ship);
}

/// Applies the command, and adds what follows from it for the ship's track and the report.
void Fleet::change(Ship& ship, const Command& command, TickReport& report) {
  const bool spawns = std::holds_alternative<command::Spawn>(command);
  const Slot new_slot = spawns ? lowest_free_slot(report.tick) : Slot::none;
  const auto standing = standing_of(ship.entry);
  if ((spawns && new_slot == Slot::none) || !apply_command(command, ship, room_)) {
    return;
  }
  if (standing_of(ship.entry) != standing) {
    report.roster_changes.push_back(ship.entry.id);
  }

  if (spawns) {
    end_track(ship, report);
    begin_track(ship, new_slot, report.tick);
    report.ship_events.push_back(ship_event(EventType::spawned, ship, report.tick));
  } else if (const auto* destroy = std::get_if<command::Destroy>(&command)) {
    end_track(ship, report);
    report.ship_events.push_back(ship_event(EventType::destroyed, ship, report.tick, destroy->by));
  } else if (std::holds_alternative<command::DeclareWin>(command)) {
    report.ship_events.push_back(ship_event(EventType::won, ship, report.tick));
  } else if (std::holds_alternative<command::Move>(command)) {
    tracks_[index_of(ship.slot)].moved = true;
  } else if (std::holds_alternative<command::RemoveShip>(command)) {
    remove(ship, report);
  }
}

void Fleet::remove(Ship& ship, TickReport& report) {
  end_track(ship, report);
  report.roster_changes.push_back(ship.entry.id);
  ships_.erase(place_of(ships_, ship.entry.id));
  index_tracks();
}

/// It may be the first that was never used.
Slot Fleet::lowest_free_slot(Tick tick) const {
  std::size_t index = 0;
  while (index < tracks_.size() && (tracks_[index].ship >= 0 || free_from_[index] > tick)) {
    ++index;
  }
  return index < kMaxSlots ? static_cast<Slot>(index) : Slot::none;
}

void Fleet::begin_track(Ship& ship, Slot slot, Tick tick) {
  assert(ship.slot == Slot::none && in_slot(slot) == nullptr);
  if (index_of(slot) == tracks_.size()) {
    tracks_.emplace_back();
    free_from_.push_back(tick);
  }
  tracks_[index_of(slot)] = {.ship = static_cast<std::int32_t>(&ship - ships_.data())};
  ship.slot = slot;
  ship.born = tick;
  ship.point = to_track(ship.pose.position);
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
}

void Fleet::index_tracks() {
  for (std::size_t index = 0; index < ships_.size(); ++index) {
    if (ships_[index].slot != Slot::none) {
      tracks_[index_of(ships_[index].slot)].ship = static_cast<std::int32_t>(index);
    }
  }
}

}  // namespace homing
