#include "bots/script/behaviour.hpp"

#include "bots/script/bot_methods.hpp"

namespace homing::bots {
namespace {

/// A function that returns without having waited would otherwise be called again at once, for ever.
constexpr Duration kRestWhenIdle = std::chrono::milliseconds(100);

void*& behaviour_slot(lua_State* lua) {
  return *static_cast<void**>(lua_getextraspace(lua));
}

void push_bot_metatable(lua_State* lua) {
  if (luaL_newmetatable(lua, "bot") == 0) {
    return;
  }
  lua_newtable(lua);
  for (const auto methods : {sense_methods(), action_methods(), weapon_methods()}) {
    for (const luaL_Reg& method : methods) {
      lua_pushcfunction(lua, method.func);
      lua_setfield(lua, -2, method.name);
    }
  }
  lua_setfield(lua, -2, "__index");
  script::hide_metatable(lua);
}

}  // namespace

Behaviour::Behaviour(Interpreter& interpreter, int function, Bot& bot, int number,
                     const std::string& name)
    : interpreter_(interpreter),
      bot_(bot),
      coroutine_(interpreter.sandbox()),
      function_(function),
      name_(name) {
  lua_State* lua = coroutine_.thread();
  behaviour_slot(lua) = this;

  lua_createtable(lua, 0, 2);
  set_field(lua, "number", number);
  set_field(lua, "name", name);
  push_bot_metatable(lua);
  lua_setmetatable(lua, -2);
  table_address_ = lua_topointer(lua, -1);
  table_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

Behaviour::~Behaviour() {
  luaL_unref(interpreter_.sandbox().state(), LUA_REGISTRYINDEX, table_);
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
    waiting_ = interpreter_.for_turn(bot_.dice()).resume(coroutine_, starts ? 1 : 0);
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
