#pragma once

// What to tell someone whose settings cannot be read.

#include <string>
#include <string_view>

#include "settings/schema.hpp"

namespace homing {

/// For an unknown `key` in the section or list `table`, which is empty at the top of a file.
std::string advice_on_key(std::string_view table, std::string_view key);

/// For a server-wide key in a mode's file.
std::string advice_on_mode_keys();

/// For a flag or a variable that does not pick out one entry of `list`.
std::string advice_on_entry(const SettingList& list);

/// The likely cause of a syntax error on `line`, or else `parser_said`. It quotes nothing from a
/// line that may hold a secret.
std::string advice_on_syntax(std::string_view line, std::string_view parser_said);

}  // namespace homing
