#pragma once

// A ship is one table for as long as it is in the room, so a script may keep it, use it as a key,
// and store fields of its own in it. Its status is read from the Game at each use: it is never
// stale, and costs nothing until it is read.

#include "homing/rules.hpp"
#include "script/values.hpp"

namespace homing::script {

void open_ship_tables(lua_State* lua);

template <>
struct AsLua<ShipStatus> {
  static void push(lua_State* lua, const ShipStatus& ship);
};

/// For a ship that is leaving. A script that kept its table finds its last status there, but dead.
void release_ship_table(lua_State* lua, const ShipStatus& ship);

}  // namespace homing::script
