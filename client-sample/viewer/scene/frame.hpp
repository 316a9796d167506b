#pragma once

#include <algorithm>
#include <span>

#include "homing/messages.hpp"
#include "homing/world.hpp"

namespace homing::viewer {

template <typename Ship>
const Ship* find_ship(std::span<const Ship> ships, ShipId id) {
  const auto found = std::ranges::lower_bound(ships, id, {}, &Ship::id);
  return found != ships.end() && found->id == id ? &*found : nullptr;
}

/// All that the client library says about the moment being drawn.
struct Frame {
  const World& world;
  const RoomSpec& room;
  std::span<const RosterEntry> roster;
  ShipId own = ShipId::none;
  double seconds = 0;  ///< Since the window opened.
  std::span<const Property> properties{};
  std::span<const GameMessage> messages{};  ///< Those that came due since the previous frame.

  /// Null for a ship that is dead or out of view.
  [[nodiscard]] const ShipView* ship(ShipId id) const {
    return find_ship<ShipView>(world.ships, id);
  }

  /// Null for a ship that has left.
  [[nodiscard]] const RosterEntry* entry(ShipId id) const { return find_ship(roster, id); }

  [[nodiscard]] float radius(ShipId id) const {
    const RosterEntry* found = entry(id);
    return found != nullptr ? found->radius : room.ship.radius;
  }

  [[nodiscard]] const ShipTraits& traits(ShipId id) const {
    static const ShipTraits ordinary;
    const RosterEntry* found = entry(id);
    return found != nullptr ? found->traits : ordinary;
  }

  [[nodiscard]] bool is_object(ShipId id) const { return !traits(id).kind.empty(); }

  [[nodiscard]] bool is_own(ShipId id) const { return own != ShipId::none && id == own; }
};

}  // namespace homing::viewer
