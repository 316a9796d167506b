#pragma once

// The methods of a script's `bot`, which docs/load-testing.md describes.

#include <algorithm>
#include <span>

#include "homing/client.hpp"
#include "script/values.hpp"
#include "world/time.hpp"

namespace homing::bots {

using script::check_text;
using script::check_vector;
using script::give_result;
using script::optional_ship_id;
using script::set_field;

constexpr Duration kLookInterval = std::chrono::milliseconds(100);

/// Gives false. Even a failure takes a moment, so that a script may retry in a plain loop.
int fail_after_a_look(lua_State* lua);

/// The place among `items` of the weapon or class that the argument names. A name that the room
/// lacks is the script's fault, unless a restart may have taken it away.
template <class Item>
std::optional<std::uint8_t> check_name(lua_State* lua, int index, const char* what,
                                       const std::vector<Item>& items, const Client& client) {
  const char* name = luaL_checkstring(lua, index);
  if (const auto item = std::ranges::find(items, name, &Item::name); item != items.end()) {
    return static_cast<std::uint8_t>(item - items.begin());
  }
  if (client.status().restarts == 0) {
    std::string names;
    for (const Item& known : items) {
      names.append(names.empty() ? "" : ", ").append(known.name);
    }
    luaL_error(lua, "the server has no %s \"%s\"; it has %s", what, name,
               names.empty() ? "none" : names.c_str());
  }
  return std::nullopt;
}

/// Those that only look.
std::span<const luaL_Reg> sense_methods();

/// Those that fly, talk and wait.
std::span<const luaL_Reg> action_methods();

/// Those that lock, fire and watch for missiles.
std::span<const luaL_Reg> weapon_methods();

}  // namespace homing::bots
