#pragma once

// The `[game]` table: any TOML, which the server passes to the rules unread.

#include <toml++/toml.h>

#include <string>

#include "homing/value.hpp"

namespace homing {

constexpr int kMaxGameDepth = 16;
constexpr std::size_t kMaxGameValues = 65536;
constexpr std::size_t kMaxGameTextBytes = 1 << 20;  ///< Of all keys and text together.

/// The first table or list that lies inside `depth` others, or null.
const toml::node* nested_deeper_than(const toml::node& node, int depth);

/// Tables merge key by key, and anything else replaces what was there. A date or a time becomes
/// its text. The caller has bounded the depth.
void lay_over(Value& value, const toml::node& node);

bool is_within_game_limits(const Value& table);

/// A line of TOML for each key.
std::string game_lines(const Value& table);

/// As a key is written in TOML: bare if it can be, and else quoted.
std::string toml_key(std::string_view key);

}  // namespace homing
