// Any text can be searched for calls of require. If Lua takes it for a whole chunk, the search ends
// outside every comment and string, as Lua does, and so finds a call that is added after it.

#include <cstdint>
#include <cstdlib>

#include "script/literal_requires.hpp"
#include "script/lua.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing::script;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const auto found = find_literal_requires(text + "\n;require 'last'");

  lua_State* lua = luaL_newstate();
  const bool is_lua = luaL_loadbufferx(lua, text.data(), text.size(), "=fuzz", "t") == LUA_OK;
  lua_close(lua);
  if (is_lua && (found.empty() || found.back().module != "last")) {
    std::abort();
  }
  return 0;
}
