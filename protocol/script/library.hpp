#pragma once

#include <cstddef>

struct lua_State;

namespace homing::script {

/// Opens what a Sandbox's scripts have of Lua's standard library. `string_bytes` is as in Limits.
void open_library(lua_State* lua, std::size_t string_bytes);

}  // namespace homing::script
