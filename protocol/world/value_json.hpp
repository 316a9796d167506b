#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "homing/value.hpp"

namespace homing {

// nlohmann-json finds these by name, so a Value can be put in a document or taken from one.
void to_json(nlohmann::json& json, const Value& value);

/// The caller bounds the depth. A whole number too large for 64 signed bits becomes a double.
void from_json(const nlohmann::json& json, Value& value);

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string to_json_text(const Value& value);

}  // namespace homing
