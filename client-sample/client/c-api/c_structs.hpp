#pragma once

// The library's values as the C API's structs, and the other way round.

#include "homing/client_types.hpp"
#include "homing/homing.h"

namespace homing {

/// The enumerations must be in range.
ClientOptions from_c(const homing_options& options);
Controls from_c(const homing_controls& controls);

/// The results point into the arguments' strings and arrays.
homing_status to_c(const ClientStatus& status, const ClientStats& stats, const World& frame);
homing_room to_c(const RoomSpec& room, const std::string& name);
homing_roster_entry to_c(const RosterEntry& entry, const RoomSpec& room);
homing_weapon to_c(const WeaponSpec& weapon);
homing_class to_c(const ShipClass& ship_class);
homing_team to_c(const std::string& team);
homing_mesh to_c(const LevelMesh* mesh);
homing_shot_news to_c(const ShotNews& news);
homing_message to_c(const GameMessage& message);
homing_property to_c(const Property& property);

homing_stats to_c(const ClientStats& stats);
homing_ship_spec to_c(const ShipSpec& ship);
homing_cockpit to_c(const Cockpit& cockpit);
homing_magazine to_c(const Ammunition& ammunition);
homing_lock_progress to_c(const LockProgress& lock);
homing_sphere to_c(const Sphere& sphere);
homing_box to_c(const Box& box);
homing_ship to_c(const ShipView& ship);
homing_missile to_c(const MissileView& missile);
homing_event to_c(const Event& event);

}  // namespace homing
