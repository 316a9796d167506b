#include "bots/script/bot_methods.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "bots/script/behaviour.hpp"

namespace homing::bots {
namespace {

constexpr std::array kAxisNames{"x", "y", "z"};
constexpr double kMaxCoordinate = 1e9;

}  // namespace

void push_bot_metatable(lua_State* lua) {
  if (luaL_newmetatable(lua, "bot") == 0) {
    return;
  }
  lua_newtable(lua);
  for (const auto methods : {sense_methods(), action_methods()}) {
    for (const luaL_Reg& method : methods) {
      lua_pushcfunction(lua, method.func);
      lua_setfield(lua, -2, method.name);
    }
  }
  lua_setfield(lua, -2, "__index");

  // Hidden from scripts, which could otherwise give it a finalizer.
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
}

void push_point(lua_State* lua, glm::vec3 point) {
  lua_createtable(lua, 0, 3);
  for (int axis = 0; axis < 3; ++axis) {
    set_number(lua, kAxisNames[axis], point[axis]);
  }
}

glm::vec3 check_point(lua_State* lua, int index) {
  luaL_argexpected(lua, lua_istable(lua, index), index, "a point such as {x = 1, y = 2, z = 3}");
  glm::vec3 point{0};
  for (int axis = 0; axis < 3; ++axis) {
    if (lua_getfield(lua, index, kAxisNames[axis]) == LUA_TNIL) {
      lua_pop(lua, 1);
      lua_geti(lua, index, axis + 1);
    }
    int is_number = 0;
    const double value = lua_tonumberx(lua, -1, &is_number);
    luaL_argcheck(lua, is_number != 0 && std::abs(value) <= kMaxCoordinate, index,
                  "a point needs finite numbers x, y and z");
    point[axis] = static_cast<float>(value);
    lua_pop(lua, 1);
  }
  return point;
}

void push_ship_id(lua_State* lua, ShipId ship) {
  if (ship == ShipId::none) {
    lua_pushnil(lua);
  } else {
    lua_pushinteger(lua, static_cast<lua_Integer>(ship));
  }
}

ShipId optional_ship_id(lua_State* lua, int index) {
  const lua_Integer id = luaL_optinteger(lua, index, 0);
  luaL_argcheck(lua, id >= 0 && id <= std::numeric_limits<std::uint32_t>::max(), index,
                "not a ship's id");
  return static_cast<ShipId>(id);
}

void set_number(lua_State* lua, const char* key, double value) {
  lua_pushnumber(lua, value);
  lua_setfield(lua, -2, key);
}

}  // namespace homing::bots
