#include "homing/value.hpp"

namespace homing {

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing;
  const auto* table = std::get_if<ValueTable>(this);
  if (table == nullptr) {
    return nothing;
  }
  const auto found = table->find(key);
  return found != table->end() ? found->second : nothing;
}

double Value::number_or(double fallback) const {
  if (const auto* whole = std::get_if<std::int64_t>(this)) {
    return static_cast<double>(*whole);
  }
  const auto* number = std::get_if<double>(this);
  return number != nullptr ? *number : fallback;
}

std::string_view Value::text_or(std::string_view fallback) const {
  const auto* text = std::get_if<std::string>(this);
  return text != nullptr ? *text : fallback;
}

}  // namespace homing
