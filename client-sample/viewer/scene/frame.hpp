#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <span>

#include "homing/client_types.hpp"
#include "motion/obstacles.hpp"

namespace homing::viewer {

template <typename Ship>
const Ship* find_ship(std::span<const Ship> ships, ShipId id) {
  const auto found = std::ranges::lower_bound(ships, id, {}, &Ship::id);
  return found != ships.end() && found->id == id ? &*found : nullptr;
}

inline const Cockpit kNoCockpit;

/// All that the client library says about the moment being drawn.
struct Frame {
  const World& world;
  const RoomSpec& room;
  std::span<const RosterEntry> roster;
  ShipId own = ShipId::none;
  double seconds = 0;  ///< Since the window opened.
  std::span<const Property> properties{};
  std::span<const GameMessage> messages{};  ///< Those that came due since the previous frame.
  const Cockpit& cockpit = kNoCockpit;
  const Obstacles* obstacles = nullptr;
  float lag_seconds = 0;  ///< How far the other ships are drawn behind the player's own.

  /// Null for a ship that is dead or out of view.
  [[nodiscard]] const ShipView* ship(ShipId id) const {
    return find_ship<ShipView>(world.ships, id);
  }

  /// Null for a ship that has left.
  [[nodiscard]] const RosterEntry* entry(ShipId id) const { return find_ship(roster, id); }

  [[nodiscard]] std::string name(ShipId id) const {
    return entry(id) != nullptr ? entry(id)->name : "someone";
  }

  [[nodiscard]] float radius(ShipId id) const {
    const RosterEntry* found = entry(id);
    return found != nullptr ? found->radius : room.ship.radius;
  }

  /// Null for a ship without one.
  [[nodiscard]] const ShipClass* class_of(ShipId id) const {
    const RosterEntry* found = entry(id);
    const std::size_t place = found != nullptr ? found->ship_class : 0;
    return place > 0 && place <= room.classes.size() ? &room.classes[place - 1] : nullptr;
  }

  [[nodiscard]] const ShipSpec& spec(ShipId id) const {
    const ShipClass* found = class_of(id);
    return found != nullptr ? found->ship : room.ship;
  }

  /// The share of the way at which a ball meets an obstacle, or else 1.
  [[nodiscard]] float clear_share(glm::vec3 from, glm::vec3 to, float ball = 0) const {
    return obstacles != nullptr ? obstacles->sweep(from, to, ball).value_or(1) : 1;
  }

  [[nodiscard]] const ShipTraits& traits(ShipId id) const {
    static const ShipTraits ordinary;
    const RosterEntry* found = entry(id);
    return found != nullptr ? found->traits : ordinary;
  }

  [[nodiscard]] bool is_object(ShipId id) const { return !traits(id).kind.empty(); }

  [[nodiscard]] bool is_own(ShipId id) const { return own != ShipId::none && id == own; }

  [[nodiscard]] bool is_enemy(ShipId id) const {
    const RosterEntry* player = entry(own);
    const RosterEntry* other = entry(id);
    return player != nullptr && other != nullptr && player != other &&
           (player->team == 0 || player->team != other->team);
  }

  [[nodiscard]] Ammunition ammunition(WeaponIndex weapon) const {
    return weapon < cockpit.ammunition.size() ? cockpit.ammunition[weapon] : Ammunition{};
  }

  [[nodiscard]] float lock_progress(ShipId id) const {
    const auto found = std::ranges::find(cockpit.locks, id, &LockProgress::ship);
    return found != cockpit.locks.end() ? found->progress : 0;
  }

  /// The missiles that chase the player, and how far off each is, nearest first.
  [[nodiscard]] std::vector<std::pair<float, const MissileView*>> threats() const {
    const ShipView* player = ship(own);
    std::vector<std::pair<float, const MissileView*>> found;
    for (const MissileView& missile : world.missiles) {
      if (player != nullptr && missile.target == own && missile.opacity > 0) {
        found.emplace_back(glm::distance(missile.pose.position, player->pose.position), &missile);
      }
    }
    std::ranges::sort(found);
    return found;
  }
};

}  // namespace homing::viewer
