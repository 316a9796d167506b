#include "scripting/ship_tables.hpp"

#include <fmt/core.h>

#include "motion/trig.hpp"
#include "scripting/script_rules.hpp"
#include "scripting/tables.hpp"
#include "world/ship_fields.hpp"

namespace homing::script {
namespace {

// Keys in the registry.
constexpr const char* kShipType = "ship";
constexpr const char* kShipsById = "ships by id";

struct StatusField {
  const char* name;
  void (*push)(lua_State* lua, const ShipStatus& ship);
};

template <auto kMember>
void push_member(lua_State* lua, const ShipStatus& ship) {
  push(lua, ship.*kMember);
}

/// All but `id`, which the table itself holds.
constexpr StatusField kStatusFields[] = {
    {"name", push_member<&ShipStatus::name>},
    {"team", push_member<&ShipStatus::team>},
    {"is_player", push_member<&ShipStatus::is_player>},
    {"spec", push_member<&ShipStatus::spec>},
    {"health", push_member<&ShipStatus::health>},
    {"score", push_member<&ShipStatus::score>},
    {"alive", push_member<&ShipStatus::alive>},
    {"since", push_member<&ShipStatus::since>},
    {"pose", push_member<&ShipStatus::pose>},
    {"velocity", push_member<&ShipStatus::velocity>},
    {"traits", push_member<&ShipStatus::traits>},
    {"controls", push_member<&ShipStatus::controls>},
    {"class",
     [](lua_State* lua, const ShipStatus& ship) {
       const RoomSpec& room = ScriptRules::of(lua).game().settings().room;
       const ShipClass* ship_class = class_of(room, ship.ship_class);
       ship_class != nullptr ? push(lua, ship_class->name) : lua_pushnil(lua);
     }},
    {"position", [](lua_State* lua, const ShipStatus& ship) { push(lua, ship.pose.position); }},
    {"nose",
     [](lua_State* lua, const ShipStatus& ship) { push(lua, nose_of(ship.pose.rotation)); }},
    {"kind", [](lua_State* lua, const ShipStatus& ship) { push(lua, ship.traits.kind); }},
    {"claims",
     [](lua_State* lua, const ShipStatus& ship) {
       push(lua, ScriptRules::of(lua).game().claims(ship.id));
     }},
};

/// That of the table which is the first argument, or null if it has left.
const ShipStatus* status_of_self(lua_State* lua) {
  lua_pushliteral(lua, "id");
  lua_rawget(lua, 1);
  const auto id = static_cast<ShipId>(lua_tointeger(lua, -1));
  lua_pop(lua, 1);
  return ScriptRules::of(lua).game().find(id);
}

/// That which the second argument names, or null. The upvalue has them by name.
const StatusField* named_field(lua_State* lua) {
  lua_pushvalue(lua, 2);
  lua_rawget(lua, lua_upvalueindex(1));
  const auto* field = static_cast<const StatusField*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return field;
}

/// Into the table on top of the stack.
void copy_status(lua_State* lua, const ShipStatus& ship) {
  for (const StatusField& field : kStatusFields) {
    lua_pushstring(lua, field.name);
    field.push(lua, ship);
    lua_rawset(lua, -3);
  }
}

int read_ship_field(lua_State* lua) {
  const StatusField* field = named_field(lua);
  const ShipStatus* ship = field != nullptr ? status_of_self(lua) : nullptr;
  if (ship == nullptr) {
    return 0;
  }
  field->push(lua, *ship);
  return 1;
}

int write_ship_field(lua_State* lua) {
  if (const StatusField* field = named_field(lua)) {
    raise_error(lua,
                fmt::format("a ship's {} cannot be assigned: change a ship through game, as in "
                            "game:set_health(ship, 50)",
                            field->name));
  }
  lua_rawset(lua, 1);
  return 0;
}

int next_pair(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  return lua_next(lua, 1) != 0 ? 2 : 0;
}

/// pairs() goes through a copy of the status and of the script's own fields.
int iterate_ship(lua_State* lua) {
  lua_pushcfunction(lua, next_pair);
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, -4);
  }
  if (const ShipStatus* ship = status_of_self(lua)) {
    copy_status(lua, *ship);
  }
  return 2;
}

}  // namespace

void open_ship_tables(lua_State* lua) {
  lua_newtable(lua);
  lua_setfield(lua, LUA_REGISTRYINDEX, kShipsById);

  luaL_newmetatable(lua, kShipType);
  hide_metatable(lua);
  lua_newtable(lua);
  for (const StatusField& field : kStatusFields) {
    lua_pushlightuserdata(lua, const_cast<StatusField*>(&field));
    lua_setfield(lua, -2, field.name);
  }
  constexpr luaL_Reg kMetamethods[] = {{"__index", read_ship_field},
                                       {"__newindex", write_ship_field},
                                       {"__pairs", iterate_ship},
                                       {}};
  luaL_setfuncs(lua, kMetamethods, 1);
  lua_pop(lua, 1);
}

void AsLua<ShipStatus>::push(lua_State* lua, const ShipStatus& ship) {
  const auto id = static_cast<lua_Integer>(ship.id);
  lua_getfield(lua, LUA_REGISTRYINDEX, kShipsById);
  if (lua_rawgeti(lua, -1, id) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_createtable(lua, 0, 1);
    set_field(lua, "id", ship.id);
    luaL_setmetatable(lua, kShipType);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, id);
  }
  lua_remove(lua, -2);
}

void release_ship_table(lua_State* lua, const ShipStatus& ship) {
  const auto id = static_cast<lua_Integer>(ship.id);
  lua_getfield(lua, LUA_REGISTRYINDEX, kShipsById);
  if (lua_rawgeti(lua, -1, id) != LUA_TNIL) {
    copy_status(lua, ship);
    set_field(lua, "alive", false);
    lua_pushnil(lua);
    lua_rawseti(lua, -3, id);
  }
  lua_pop(lua, 2);
}

}  // namespace homing::script
