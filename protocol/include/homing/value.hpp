#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace homing {

struct Value;
using ValueList = std::vector<Value>;
using ValueTable = std::map<std::string, Value, std::less<>>;

/// What JSON, TOML and Lua can all hold. As made it is nothing, like null or nil.
struct Value
    : std::variant<std::monostate, bool, std::int64_t, double, std::string, ValueList, ValueTable> {
  using variant::variant;

  [[nodiscard]] bool is_nothing() const { return index() == 0; }

  /// Nothing unless this is a table that has the key, so lookups can be chained.
  const Value& operator[](std::string_view key) const;

  /// Each gives `fallback` for a value of another type. A whole number is also a number.
  [[nodiscard]] double number_or(double fallback) const;
  [[nodiscard]] std::string_view text_or(std::string_view fallback) const;
};

}  // namespace homing
