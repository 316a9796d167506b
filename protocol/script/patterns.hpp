#pragma once

// Lua's patterns, with a matcher that a Sandbox can stop. Lua's own cannot be interrupted, and a
// short pattern can make it backtrack for years.

struct lua_State;

namespace homing::script {

int find_pattern(lua_State* lua);     ///< string.find
int match_pattern(lua_State* lua);    ///< string.match
int iterate_matches(lua_State* lua);  ///< string.gmatch
int replace_matches(lua_State* lua);  ///< string.gsub

}  // namespace homing::script
