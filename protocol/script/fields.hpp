#pragma once

#include <cstdint>
#include <functional>
#include <glm/ext/vector_float3.hpp>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "homing/ids.hpp"
#include "script/lua.hpp"

namespace homing::script {

/// Reads a table that a script passed. Whatever is wrong with it raises a Lua error that says what
/// is allowed, so this is for use inside a function that Lua called.
class Fields {
 public:
  /// The table at `index`, called `what` in messages, may hold only `keys`.
  Fields(lua_State* lua, int index, std::string what, std::span<const std::string_view> keys);
  Fields(lua_State* lua, int index, std::string what, std::initializer_list<std::string_view> keys)
      : Fields(lua, index, std::move(what), std::span(keys.begin(), keys.size())) {}

  [[nodiscard]] std::optional<double> number(const char* key, double least, double most) const;
  [[nodiscard]] std::optional<std::int64_t> whole(const char* key, std::int64_t least,
                                                  std::int64_t most) const;
  [[nodiscard]] std::optional<std::string> text(const char* key) const;
  [[nodiscard]] std::optional<bool> flag(const char* key) const;

  [[nodiscard]] std::optional<glm::vec3> vector(const char* key) const;

  /// none if it is left out.
  [[nodiscard]] ShipId ship(const char* key) const;

  /// What `read(index)` makes of a value of any type.
  template <typename Read>
  [[nodiscard]] auto any(const char* key, Read read) const -> std::optional<decltype(read(0))> {
    std::optional<decltype(read(0))> value;
    if (lua_getfield(lua_, table_, key) != LUA_TNIL) {
      value = read(lua_gettop(lua_));
    }
    lua_pop(lua_, 1);
    return value;
  }

  /// The position of the value among `words`.
  [[nodiscard]] std::optional<int> choice(const char* key,
                                          std::initializer_list<std::string_view> words) const;

  /// A reference in the registry.
  [[nodiscard]] std::optional<int> function(const char* key) const;

  /// Calls `visit` with each item of a list on top of the stack.
  void each(const char* key, const std::function<void()>& visit) const;

  [[noreturn]] void refuse(const std::string& fault) const;

 private:
  /// Pushes the value, unless it is nil.
  template <typename Describe>
  bool push(const char* key, int type, Describe expected) const;

  lua_State* lua_;
  int table_;
  std::string what_;
};

}  // namespace homing::script
