#pragma once

// The methods of a script's `bot`, which docs/load-testing.md describes.

#include <glm/ext/vector_float3.hpp>
#include <span>

#include "bots/script/lua.hpp"
#include "homing/ids.hpp"

namespace homing::bots {

/// Those that only look.
std::span<const luaL_Reg> sense_methods();

/// Those that fly, fire and wait.
std::span<const luaL_Reg> action_methods();

/// A point is a table {x = 1, y = 2, z = 3}. A script may also write {1, 2, 3}.
void push_point(lua_State* lua, glm::vec3 point);
glm::vec3 check_point(lua_State* lua, int index);

/// nil is no ship.
void push_ship_id(lua_State* lua, ShipId ship);
ShipId optional_ship_id(lua_State* lua, int index);

void set_number(lua_State* lua, const char* key, double value);

}  // namespace homing::bots
