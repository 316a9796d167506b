#include "script/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "script/values.hpp"

namespace homing::script {
namespace {

std::string listed(std::span<const std::string_view> words) {
  std::string list;
  for (const std::string_view word : words) {
    list.append(list.empty() ? "" : ", ").append(word);
  }
  return list;
}

}  // namespace

Fields::Fields(lua_State* lua, int index, std::string what, std::span<const std::string_view> keys)
    : lua_(lua), table_(lua_absindex(lua, index)), what_(std::move(what)) {
  if (!lua_istable(lua_, table_)) {
    refuse("expected a table with the keys " + listed(keys));
  }
  for (lua_pushnil(lua_); lua_next(lua_, table_) != 0; lua_pop(lua_, 1)) {
    if (lua_type(lua_, -2) != LUA_TSTRING) {
      refuse("a value has no key; the keys are " + listed(keys));
    }
    if (const char* key = lua_tostring(lua_, -2); std::ranges::count(keys, key) == 0) {
      refuse(fmt::format("unknown key \"{}\"; the keys are {}", key, listed(keys)));
    }
  }
}

template <typename Describe>
bool Fields::push(const char* key, int type, Describe expected) const {
  const int found = lua_getfield(lua_, table_, key);
  if (found == LUA_TNIL) {
    lua_pop(lua_, 1);
    return false;
  }
  if (found != type) {
    refuse(fmt::format("{} must be {}, not a {}", key, expected(), lua_typename(lua_, found)));
  }
  return true;
}

std::optional<double> Fields::number(const char* key, double least, double most) const {
  const auto expected = [&] { return fmt::format("a number from {} to {}", least, most); };
  if (!push(key, LUA_TNUMBER, expected)) {
    return std::nullopt;
  }
  const double value = lua_tonumber(lua_, -1);
  lua_pop(lua_, 1);
  if (!(value >= least && value <= most)) {
    refuse(fmt::format("{} must be {}, not {}", key, expected(), value));
  }
  return value;
}

std::optional<std::int64_t> Fields::whole(const char* key, std::int64_t least,
                                          std::int64_t most) const {
  const auto expected = [&] { return fmt::format("a whole number from {} to {}", least, most); };
  if (!push(key, LUA_TNUMBER, expected)) {
    return std::nullopt;
  }
  int is_whole = 0;
  const std::int64_t value = lua_tointegerx(lua_, -1, &is_whole);
  if (is_whole == 0 || value < least || value > most) {
    refuse(fmt::format("{} must be {}, not {}", key, expected(), lua_tostring(lua_, -1)));
  }
  lua_pop(lua_, 1);
  return value;
}

std::optional<std::string> Fields::text(const char* key) const {
  if (!push(key, LUA_TSTRING, [] { return "a string"; })) {
    return std::nullopt;
  }
  std::string value(lua_tostring(lua_, -1), lua_rawlen(lua_, -1));
  lua_pop(lua_, 1);
  return value;
}

std::optional<bool> Fields::flag(const char* key) const {
  if (!push(key, LUA_TBOOLEAN, [] { return "true or false"; })) {
    return std::nullopt;
  }
  const bool value = lua_toboolean(lua_, -1) != 0;
  lua_pop(lua_, 1);
  return value;
}

std::optional<glm::vec3> Fields::vector(const char* key) const {
  return any(key, [&](int index) {
    const auto value = to_vector(lua_, index);
    if (!value) {
      refuse(fmt::format("{} must be a vector of finite numbers x, y and z", key));
    }
    return glm::vec3(*value);
  });
}

ShipId Fields::ship(const char* key) const {
  const auto value = any(key, [&](int index) { return to_ship_id(lua_, index); });
  if (value && !*value) {
    refuse(fmt::format("{} must be a ship or its id", key));
  }
  return value ? **value : ShipId::none;
}

std::optional<int> Fields::choice(const char* key,
                                  std::initializer_list<std::string_view> words) const {
  const auto word = text(key);
  if (!word) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(words, *word);
  if (found == words.end()) {
    refuse(fmt::format("{} must be one of {}, not \"{}\"", key, listed(words), *word));
  }
  return static_cast<int>(found - words.begin());
}

std::optional<int> Fields::function(const char* key) const {
  if (!push(key, LUA_TFUNCTION, [] { return "a function"; })) {
    return std::nullopt;
  }
  return luaL_ref(lua_, LUA_REGISTRYINDEX);
}

void Fields::each(const char* key, const std::function<void()>& visit) const {
  if (!push(key, LUA_TTABLE, [] { return "a list"; })) {
    return;
  }
  lua_Unsigned entries = 0;
  for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
    ++entries;
  }
  if (entries != lua_rawlen(lua_, -1)) {
    refuse(fmt::format("{} must be a list, without keys or gaps", key));
  }
  for (lua_Unsigned index = 1; index <= entries; ++index) {
    lua_rawgeti(lua_, -1, static_cast<lua_Integer>(index));
    visit();
    lua_pop(lua_, 1);
  }
  lua_pop(lua_, 1);
}

void Fields::refuse(const std::string& fault) const {
  raise_error(lua_, what_ + ": " + fault);
}

}  // namespace homing::script
