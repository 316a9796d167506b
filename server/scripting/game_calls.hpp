#pragma once

// The functions that a rules script can call. games/annotations/rules.lua describes each.

struct lua_State;

namespace homing::script {

/// A table with the calls of homing::Game.
void push_game_calls(lua_State* lua);

/// Adds the globals `standard`, `choose_spawn` and `pose_facing`.
void open_standard(lua_State* lua);

}  // namespace homing::script
