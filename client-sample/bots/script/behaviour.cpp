#include "bots/script/behaviour.hpp"

#include "bots/script/lua.hpp"

namespace homing::bots {
namespace {

/// A function that returns without having waited would otherwise be called again at once, for ever.
constexpr Duration kRestWhenIdle = std::chrono::milliseconds(100);

void*& behaviour_slot(lua_State* lua) {
  return *static_cast<void**>(lua_getextraspace(lua));
}

}  // namespace

Behaviour::Behaviour(Sandbox& sandbox, int function, Bot& bot, int number, const std::string& name)
    : sandbox_(sandbox), bot_(bot), coroutine_(sandbox), function_(function), name_(name) {
  lua_State* lua = coroutine_.thread();
  behaviour_slot(lua) = this;

  lua_createtable(lua, 0, 2);
  lua_pushinteger(lua, number);
  lua_setfield(lua, -2, "number");
  lua_pushlstring(lua, name.data(), name.size());
  lua_setfield(lua, -2, "name");
  push_bot_metatable(lua);
  lua_setmetatable(lua, -2);
  table_address_ = lua_topointer(lua, -1);
  table_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

Behaviour::~Behaviour() {
  luaL_unref(sandbox_.state(), LUA_REGISTRYINDEX, table_);
}

Behaviour& Behaviour::of(lua_State* lua) {
  auto* behaviour = static_cast<Behaviour*>(behaviour_slot(lua));
  if (lua_topointer(lua, 1) != behaviour->table_address_) {
    luaL_error(lua, "call a method on the behaviour's own bot, with a colon, as in bot:wait(1)");
  }
  return *behaviour;
}

void Behaviour::take_turn() {
  const bool starts = !waiting_;
  if (starts) {
    lua_rawgeti(coroutine_.thread(), LUA_REGISTRYINDEX, function_);
    lua_rawgeti(coroutine_.thread(), LUA_REGISTRYINDEX, table_);
  }
  try {
    waiting_ = sandbox_.resume(coroutine_, starts ? 1 : 0, bot_.dice());
  } catch (const ScriptError& error) {
    throw ScriptError(std::string(error.what()) + " (in " + name_ + ")");
  }
  if (starts && !waiting_) {
    wait(kRestWhenIdle);
  }
}

void Behaviour::skip_to(Time now) {
  clock_ = std::max(clock_, now);
  started_ = started_ == Time{} ? clock_ : started_;
}

}  // namespace homing::bots
