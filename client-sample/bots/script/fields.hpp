#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

struct lua_State;

namespace homing::bots {

/// Reads a table that a script passed. Whatever is wrong with it raises a Lua error that says what
/// is allowed, so this is for use inside a function that Lua called.
class Fields {
 public:
  /// The table at `index`, called `what` in messages, may hold only `keys`.
  Fields(lua_State* lua, int index, std::string what, std::initializer_list<std::string_view> keys);

  [[nodiscard]] std::optional<double> number(const char* key, double least, double most) const;
  [[nodiscard]] std::optional<std::int64_t> whole(const char* key, std::int64_t least,
                                                  std::int64_t most) const;
  [[nodiscard]] std::optional<std::string> text(const char* key) const;
  [[nodiscard]] std::optional<bool> flag(const char* key) const;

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
  bool push(const char* key, int type, const std::string& expected) const;

  lua_State* lua_;
  int table_;
  std::string what_;
};

}  // namespace homing::bots
