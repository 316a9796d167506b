#include "script/vectors.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "script/lua.hpp"

namespace homing::script {
namespace {

constexpr const char* kVectorType = "vector";
constexpr std::array kAxisNames{"x", "y", "z"};

/// Even its square is a float.
constexpr double kMaxCoordinate = 1e18;

int give(lua_State* lua, glm::dvec3 vector) {
  push_vector(lua, vector);
  return 1;
}

int give(lua_State* lua, double number) {
  lua_pushnumber(lua, number);
  return 1;
}

int make_vector(lua_State* lua) {
  if (lua_istable(lua, 1)) {
    return give(lua, check_vector(lua, 1));
  }
  return give(lua, {luaL_checknumber(lua, 1), luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)});
}

int scale_vector(lua_State* lua) {
  const int factor = lua_istable(lua, 1) ? 2 : 1;
  return give(lua, check_vector(lua, 3 - factor) * luaL_checknumber(lua, factor));
}

int normalize_vector(lua_State* lua) {
  const glm::dvec3 vector = check_vector(lua, 1);
  const double length = glm::length(vector);
  return give(lua, length > 0 ? vector / length : vector);
}

int compare_vectors(lua_State* lua) {
  const auto first = to_vector(lua, 1);
  lua_pushboolean(lua, first && first == to_vector(lua, 2) ? 1 : 0);
  return 1;
}

int spell_vector(lua_State* lua) {
  const auto vector = to_vector(lua, 1);
  const std::string text =
      vector ? fmt::format("({:g}, {:g}, {:g})", vector->x, vector->y, vector->z) : "(not finite)";
  lua_pushstring(lua, text.c_str());
  return 1;
}

constexpr luaL_Reg kVectorOperators[] = {
    {"__add",
     [](lua_State* lua) { return give(lua, check_vector(lua, 1) + check_vector(lua, 2)); }},
    {"__sub",
     [](lua_State* lua) { return give(lua, check_vector(lua, 1) - check_vector(lua, 2)); }},
    {"__unm", [](lua_State* lua) { return give(lua, -check_vector(lua, 1)); }},
    {"__mul", scale_vector},
    {"__div",
     [](lua_State* lua) { return give(lua, check_vector(lua, 1) / luaL_checknumber(lua, 2)); }},
    {"__eq", compare_vectors},
    {"__tostring", spell_vector},
    {},
};

constexpr luaL_Reg kVectorMethods[] = {
    {"length", [](lua_State* lua) { return give(lua, glm::length(check_vector(lua, 1))); }},
    {"normalized", normalize_vector},
    {"distance",
     [](lua_State* lua) {
       return give(lua, glm::distance(check_vector(lua, 1), check_vector(lua, 2)));
     }},
    {"dot",
     [](lua_State* lua) {
       return give(lua, glm::dot(check_vector(lua, 1), check_vector(lua, 2)));
     }},
    {"cross",
     [](lua_State* lua) {
       return give(lua, glm::cross(check_vector(lua, 1), check_vector(lua, 2)));
     }},
    {},
};

}  // namespace

void open_vectors(lua_State* lua) {
  luaL_newmetatable(lua, kVectorType);
  luaL_setfuncs(lua, kVectorOperators, 0);
  lua_newtable(lua);
  luaL_setfuncs(lua, kVectorMethods, 0);
  lua_setfield(lua, -2, "__index");
  hide_metatable(lua);
  lua_pop(lua, 1);
  lua_register(lua, "vector", make_vector);
}

void push_vector(lua_State* lua, glm::dvec3 vector) {
  lua_createtable(lua, 0, 3);
  for (int axis = 0; axis < 3; ++axis) {
    lua_pushnumber(lua, vector[axis]);
    lua_setfield(lua, -2, kAxisNames[axis]);
  }
  luaL_setmetatable(lua, kVectorType);
}

std::optional<glm::dvec3> to_vector(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) {
    return std::nullopt;
  }
  glm::dvec3 vector{0};
  for (int axis = 0; axis < 3; ++axis) {
    if (lua_getfield(lua, index, kAxisNames[axis]) == LUA_TNIL) {
      lua_pop(lua, 1);
      lua_geti(lua, index, axis + 1);
    }
    int is_number = 0;
    vector[axis] = lua_tonumberx(lua, -1, &is_number);
    lua_pop(lua, 1);
    if (is_number == 0 || !(std::abs(vector[axis]) <= kMaxCoordinate)) {
      return std::nullopt;
    }
  }
  return vector;
}

glm::dvec3 check_vector(lua_State* lua, int index) {
  luaL_argexpected(lua, lua_istable(lua, index), index, "a vector such as {x = 1, y = 2, z = 3}");
  const auto vector = to_vector(lua, index);
  luaL_argcheck(lua, vector.has_value(), index, "a vector needs finite numbers x, y and z");
  return *vector;
}

}  // namespace homing::script
