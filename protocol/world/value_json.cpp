#include "world/value_json.hpp"

#include <limits>
#include <nlohmann/json.hpp>

namespace homing {

// NOLINTBEGIN(misc-no-recursion): values nest, and whatever makes one bounds its depth.

void to_json(nlohmann::json& json, const Value& value) {
  const auto convert = [&json]<typename Type>(const Type& held) {
    if constexpr (std::is_same_v<Type, std::monostate>) {
      json = nullptr;
    } else {
      json = held;
    }
  };
  std::visit(convert, static_cast<const Value::variant&>(value));
}

void from_json(const nlohmann::json& json, Value& value) {
  const bool is_too_large = json.is_number_unsigned() &&
                            json.get<std::uint64_t>() > std::numeric_limits<std::int64_t>::max();
  if (json.is_boolean()) {
    value = json.get<bool>();
  } else if (json.is_number_integer() && !is_too_large) {
    value = json.get<std::int64_t>();
  } else if (json.is_number()) {
    value = json.get<double>();
  } else if (json.is_string()) {
    value = json.get<std::string>();
  } else if (json.is_array()) {
    value = json.get<ValueList>();
  } else if (json.is_object()) {
    value = json.get<ValueTable>();
  } else {
    value = {};
  }
}

// NOLINTEND(misc-no-recursion)

std::string to_json_text(const Value& value) {
  return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace homing
