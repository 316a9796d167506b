#pragma once

// From a TOML value to the variable that a field points at.

#include <toml++/toml.h>

#include <string>

#include "settings/field.hpp"

namespace homing {

/// Of a user's text that an error repeats.
constexpr std::size_t kMaxQuotedBytes = 64;

/// False if the field does not allow the value.
bool store_node(const toml::node& node, const field::Any& field);

/// The end of an error that repeats the wrong value, such as ", not -6". The value of a text field
/// is never repeated, since it may be a secret in the wrong place.
std::string what_was_given(const toml::node& node, const field::Any& wanted);

}  // namespace homing
