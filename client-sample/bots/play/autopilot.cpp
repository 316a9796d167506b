#include "bots/play/autopilot.hpp"

#include <algorithm>

#include "bots/play/piloting.hpp"
#include "world/ship_fields.hpp"

namespace homing::bots {
namespace {

Course course_of(Task& task, const Craft& craft, Client& client, Dice& dice, Time now) {
  if (const auto* chasing = std::get_if<Chasing>(&task)) {
    const auto quarry = find_ship(client, chasing->ship);
    const glm::vec3 point = quarry ? quarry->pose.position : glm::vec3(0);
    return {.to = point, .facing = point - craft.pose.position};
  }
  if (auto* wandering = std::get_if<Wandering>(&task)) {
    if (now >= wandering->until) {
      *wandering = {random_direction(dice), now + from_seconds(dice.between(1, 3))};
    }
    wandering->heading =
        away_from_walls(wandering->heading, craft.pose.position, client.room().level, craft.spec);
    return {.along = wandering->heading};
  }
  return std::get<Course>(task);
}

}  // namespace

bool minds_obstacles(const RoomSpec& room, const ShipSpec& ship) {
  return room.level.mesh != nullptr || ship.crash_damage > 0;
}

Controls follow(Task& task, const Craft& craft, const Obstacles* obstacles, Client& client,
                Dice& dice, Time now) {
  if (const auto* controls = std::get_if<Controls>(&task)) {
    return *controls;
  }
  const Course course = course_of(task, craft, client, dice, now);
  if (obstacles != nullptr) {
    return steer_safely_for(craft, course, *obstacles);
  }
  if (!is_basic(craft.spec)) {
    return steer_for(craft, course);
  }
  return course.to ? steer_to(craft.pose, *course.to, craft.spec)
                   : steer_along(craft.pose, course.along, craft.spec);
}

std::optional<ShipView> find_ship(Client& client, ShipId ship) {
  if (ship == client.status().ship) {
    return client.newest_own_ship();
  }
  const auto ships = client.newest_ships();
  const auto found = std::ranges::find(ships, ship, &ShipView::id);
  return found == ships.end() ? std::nullopt : std::optional(*found);
}

const RosterEntry* find_entry(const Client& client, ShipId ship) {
  const auto roster = client.roster();
  const auto entry = std::ranges::lower_bound(roster, ship, {}, &RosterEntry::id);
  return entry != roster.end() && entry->id == ship ? &*entry : nullptr;
}

float lag_seconds(const Client& client) {
  return client.stats().round_trip_ms / 1000 +
         0.5F / static_cast<float>(client.room().snapshot_rate);
}

}  // namespace homing::bots
