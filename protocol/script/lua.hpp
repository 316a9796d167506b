#pragma once

// Lua is built as C++ here, so that its errors and yields run destructors. <lua.hpp> is for the C
// build. They are exceptions, so never catch (...) round a call into Lua.

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <cstdlib>
#include <string>
#include <string_view>

namespace homing::script {

/// Raises a Lua error at the script's line. For use inside a function that Lua called.
[[noreturn]] inline void raise_error(lua_State* lua, const std::string& message) {
  luaL_error(lua, "%s", message.c_str());
  std::abort();  // luaL_error never returns, but is not declared so.
}

/// Valid while the argument stays on the stack. A number is taken for its digits.
inline std::string_view check_text(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

inline std::string_view optional_text(lua_State* lua, int index) {
  return lua_isnoneornil(lua, index) ? "" : check_text(lua, index);
}

/// Hides the metatable on top of the stack from scripts, which could give it a finalizer.
inline void hide_metatable(lua_State* lua) {
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
}

}  // namespace homing::script
