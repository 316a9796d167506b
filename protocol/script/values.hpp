#pragma once

// How C++ values look in Lua.

#include <concepts>
#include <glm/ext/vector_float3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "homing/ids.hpp"
#include "homing/value.hpp"
#include "script/lua.hpp"
#include "script/vectors.hpp"

namespace homing::script {

/// Specialize it, with `static void push(lua_State*, const T&)`, for `push` to take a T.
template <typename T>
struct AsLua;

/// An id of none, and an empty optional, are nil.
template <typename T>
void push(lua_State* lua, const T& value) {
  if constexpr (std::same_as<T, bool>) {
    lua_pushboolean(lua, value ? 1 : 0);
  } else if constexpr (std::integral<T> || std::same_as<T, Tick>) {
    lua_pushinteger(lua, static_cast<lua_Integer>(value));
  } else if constexpr (std::floating_point<T>) {
    lua_pushnumber(lua, value);
  } else if constexpr (std::same_as<T, ShipId> || std::same_as<T, MissileId>) {
    value == T::none ? lua_pushnil(lua) : lua_pushinteger(lua, static_cast<lua_Integer>(value));
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    const std::string_view text = value;
    lua_pushlstring(lua, text.data(), text.size());
  } else if constexpr (std::same_as<T, glm::vec3>) {
    push_vector(lua, value);
  } else {
    AsLua<T>::push(lua, value);
  }
}

/// Pushes a function's one result, and counts it.
template <typename T>
int give_result(lua_State* lua, const T& value) {
  push(lua, value);
  return 1;
}

/// In the table on top of the stack.
template <typename T>
void set_field(lua_State* lua, const char* key, const T& value) {
  push(lua, value);
  lua_setfield(lua, -2, key);
}

template <typename T>
struct AsLua<std::optional<T>> {
  static void push(lua_State* lua, const std::optional<T>& value) {
    value ? script::push(lua, *value) : lua_pushnil(lua);
  }
};

template <typename T>
struct AsLua<std::vector<T>> {
  static void push(lua_State* lua, const std::vector<T>& items) {
    lua_createtable(lua, static_cast<int>(items.size()), 0);
    lua_Integer count = 0;
    for (const T& item : items) {
      script::push(lua, item);
      lua_rawseti(lua, -2, ++count);
    }
  }
};

template <>
struct AsLua<Value> {
  static void push(lua_State* lua, const Value& value);
};

/// A table whose keys are 1 to n is a list, and any other has its keys as text. Raises an error for
/// what JSON could not hold, for a table within itself, and past 16 levels or 256 KiB.
Value check_value(lua_State* lua, int index);

/// From an id, or a table that has one. nil is none, and anything else gives nothing.
std::optional<ShipId> to_ship_id(lua_State* lua, int index);
ShipId optional_ship_id(lua_State* lua, int index);

/// The first `most` of a list of them.
std::vector<ShipId> check_ship_ids(lua_State* lua, int index, std::size_t most);

}  // namespace homing::script
