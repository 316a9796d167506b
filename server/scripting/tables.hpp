#pragma once

// The structs of homing/rules.hpp as Lua tables, with the same names. The differences are that
// weapons count from 1, as Lua's lists do, and that a ship's class is its name.

#include "homing/rules.hpp"
#include "script/values.hpp"

namespace homing::script {

// Each sets the fields of the table on top of the stack.
void set_fields(lua_State* lua, const Pose& pose);
void set_fields(lua_State* lua, const ShipSpec& spec);
void set_fields(lua_State* lua, const ShipClass& ship_class);
void set_fields(lua_State* lua, const Controls& controls);
void set_fields(lua_State* lua, const ShipTraits& traits);
void set_fields(lua_State* lua, const NextStage& next);
void set_fields(lua_State* lua, const WeaponSpec& weapon);
void set_fields(lua_State* lua, const SpawnPoint& point);
void set_fields(lua_State* lua, const DroneGroup& group);
void set_fields(lua_State* lua, const RoomSpec& room);
void set_fields(lua_State* lua, const GameSettings& settings);
void set_fields(lua_State* lua, const FireOrder& order);
void set_fields(lua_State* lua, const LaunchResult& result);
void set_fields(lua_State* lua, const MissileStatus& missile);
void set_fields(lua_State* lua, const Impact& impact);
void set_fields(lua_State* lua, const Event& event);
void set_fields(lua_State* lua, const RayHit& hit);

template <typename T>
  requires requires(lua_State* lua, const T& value) { set_fields(lua, value); }
struct AsLua<T> {
  static void push(lua_State* lua, const T& value) {
    luaL_checkstack(lua, 4, nullptr);
    lua_createtable(lua, 0, 8);
    set_fields(lua, value);
  }
};

// Each raises a Lua error that says what is allowed. `index` must be positive.

/// A pose, or only a position.
Pose check_pose(lua_State* lua, int index);

// By number or by name.
WeaponIndex check_weapon(lua_State* lua, int index, const RoomSpec& room);
ClassIndex check_class(lua_State* lua, int index, const RoomSpec& room);

/// The same, but nil is no team.
TeamIndex optional_team(lua_State* lua, int index, const RoomSpec& room);

/// What it leaves out is as in `spec`.
ShipSpec optional_ship_spec(lua_State* lua, int index, ShipSpec spec);

Controls check_controls(lua_State* lua, int index);
ObjectSpec check_object(lua_State* lua, int index, const RoomSpec& room);
FireOrder check_fire_order(lua_State* lua, int index, const char* call, const Game& game);
Impact check_impact(lua_State* lua, int index, const RoomSpec& room);

}  // namespace homing::script
