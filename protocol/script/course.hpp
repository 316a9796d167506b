#pragma once

#include "homing/course.hpp"
#include "script/lua.hpp"

namespace homing::script {

/// The table that set_course takes, in rules and in bots. Raises a Lua error for any other.
Course check_course(lua_State* lua, int index);

}  // namespace homing::script
