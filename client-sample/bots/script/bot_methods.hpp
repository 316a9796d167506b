#pragma once

// The methods of a script's `bot`, which docs/load-testing.md describes.

#include <span>

#include "script/values.hpp"

namespace homing::bots {

using script::check_text;
using script::check_vector;
using script::give_result;
using script::optional_ship_id;
using script::set_field;

/// Those that only look.
std::span<const luaL_Reg> sense_methods();

/// Those that fly, fire, talk and wait.
std::span<const luaL_Reg> action_methods();

}  // namespace homing::bots
