#include "bots/script/sandbox.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "bots/results/report.hpp"
#include "bots/script/lua.hpp"

namespace homing::bots {
namespace {

constexpr int kInstructionsPerCheck = 1000;

/// Lua cuts long names short in its messages, so it gets this one and we put the real one back.
constexpr std::string_view kChunkPrefix = "scenario:";
constexpr const char* kChunkName = "=scenario";

std::string memory_limit_text() {
  return fmt::format("the script needs more than {} MB of memory", Sandbox::kMaxMemoryBytes >> 20U);
}

int print_line(lua_State* lua) {
  std::string line;
  for (int index = 1, count = lua_gettop(lua); index <= count; ++index) {
    line.append(index > 1 ? " " : "").append(luaL_tolstring(lua, index, nullptr));
    lua_pop(lua, 1);
  }
  fmt::print(stderr, "{}\n", printable(line));
  return 0;
}

/// Lua runs finalizers with its hooks off, out of reach of the instruction limit.
int set_metatable_without_finalizer(lua_State* lua) {
  lua_settop(lua, 2);
  if (lua_istable(lua, 2)) {
    lua_pushliteral(lua, "__gc");
    luaL_argcheck(lua, lua_rawget(lua, 2) == LUA_TNIL, 2, "__gc is not available in scenarios");
    lua_pop(lua, 1);
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

}  // namespace

Sandbox::Coroutine::Coroutine(Sandbox& sandbox)
    : main_(sandbox.state_),
      thread_(lua_newthread(main_)),
      reference_(luaL_ref(main_, LUA_REGISTRYINDEX)) {}

Sandbox::Coroutine::~Coroutine() {
  luaL_unref(main_, LUA_REGISTRYINDEX, reference_);
}

Sandbox::Sandbox(std::string file)
    : file_(std::move(file)), watchdog_(file_), state_(lua_newstate(allocate, this)) {
  if (state_ == nullptr) {
    throw std::bad_alloc();
  }
  *static_cast<void**>(lua_getextraspace(state_)) = nullptr;
  open_libraries();
  lua_sethook(state_, watch, LUA_MASKCOUNT | LUA_MASKLINE, kInstructionsPerCheck);
}

Sandbox::~Sandbox() {
  lua_close(state_);
}

void Sandbox::open_libraries() {
  for (const luaL_Reg& library :
       {luaL_Reg{LUA_GNAME, luaopen_base}, luaL_Reg{LUA_TABLIBNAME, luaopen_table},
        luaL_Reg{LUA_STRLIBNAME, luaopen_string}, luaL_Reg{LUA_UTF8LIBNAME, luaopen_utf8},
        luaL_Reg{LUA_MATHLIBNAME, luaopen_math}}) {
    luaL_requiref(state_, library.name, library.func, 1);
  }
  lua_pushcfunction(state_, random);
  lua_setfield(state_, -2, "random");
  lua_pushnil(state_);
  lua_setfield(state_, -2, "randomseed");
  lua_settop(state_, 0);

  // An xpcall handler that is called for our limit would run with the hooks off.
  for (const char* name : {"collectgarbage", "dofile", "load", "loadfile", "warn", "xpcall"}) {
    lua_pushnil(state_);
    lua_setglobal(state_, name);
  }
  lua_register(state_, "pcall", protected_call);
  lua_register(state_, "print", print_line);
  lua_getglobal(state_, "setmetatable");
  lua_pushcclosure(state_, set_metatable_without_finalizer, 1);
  lua_setglobal(state_, "setmetatable");
}

void Sandbox::run(std::string_view source) {
  const Coroutine coroutine(*this);
  lua_State* lua = coroutine.thread();
  if (luaL_loadbufferx(lua, source.data(), source.size(), kChunkName, "t") != LUA_OK) {
    throw ScriptError(describe_error(lua));
  }
  Dice dice(0);
  resume(coroutine, 0, dice);
}

bool Sandbox::resume(const Coroutine& coroutine, int arguments, Dice& dice) {
  lua_State* lua = coroutine.thread();
  int results = 0;
  instructions_ = 0;
  dice_ = &dice;
  watchdog_.start_turn();
  const int status = lua_resume(lua, nullptr, arguments, &results);
  watchdog_.end_turn();
  dice_ = nullptr;

  if (status == LUA_ERRMEM) {
    stop(lua, memory_limit_text());
  }
  if (!stopped_.empty()) {
    throw ScriptError(stopped_);
  }
  if (status != LUA_OK && status != LUA_YIELD) {
    throw ScriptError(describe_error(lua));
  }
  lua_pop(lua, results);
  return status == LUA_YIELD;
}

Sandbox& Sandbox::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::size_t others = sandbox.memory_bytes_ - (block == nullptr ? 0 : old_size);
  if (new_size == 0) {
    std::free(block);
    sandbox.memory_bytes_ = others;
    return nullptr;
  }

  // Between turns only our own small requests are made, and Lua would abort if one failed.
  const bool over = new_size > kMaxMemoryBytes || others + new_size > kMaxMemoryBytes;
  if (over && sandbox.dice_ != nullptr) {
    return nullptr;
  }
  void* moved = std::realloc(block, new_size);
  if (moved != nullptr) {
    sandbox.memory_bytes_ = others + new_size;
  }
  return moved;
}

void Sandbox::watch(lua_State* lua, lua_Debug* event) {
  Sandbox& sandbox = of(lua);
  if (event->event == LUA_HOOKLINE) {
    sandbox.watchdog_.reach_line(event->currentline);
  } else if (sandbox.instructions_ += kInstructionsPerCheck;
             sandbox.instructions_ > kMaxInstructionsPerTurn) {
    sandbox.stop(lua, fmt::format("endless loop: {} million instructions without a bot:wait()",
                                  kMaxInstructionsPerTurn / 1'000'000));
    luaL_error(lua, "stopped");
  }
}

int Sandbox::protected_call(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, finish_protected_call);
  return finish_protected_call(lua, status, 0);
}

int Sandbox::finish_protected_call(lua_State* lua, int status, std::intptr_t /*context*/) {
  Sandbox& sandbox = of(lua);
  if (status == LUA_ERRMEM) {
    sandbox.stop(lua, memory_limit_text());
  }
  if (!sandbox.stopped_.empty()) {
    return lua_error(lua);
  }
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, status == LUA_OK || status == LUA_YIELD ? 1 : 0);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

int Sandbox::random(lua_State* lua) {
  Dice& dice = *of(lua).dice_;
  if (lua_isnone(lua, 1)) {
    lua_pushnumber(lua, dice.share());
    return 1;
  }
  const int last = lua_isnone(lua, 2) ? 1 : 2;
  const lua_Integer low = last == 1 ? 1 : luaL_checkinteger(lua, 1);
  const lua_Integer high = luaL_checkinteger(lua, last);
  luaL_argcheck(lua, low <= high, last, "interval is empty");

  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t width = static_cast<std::uint64_t>(high) - first;
  luaL_argcheck(lua, width < std::uint64_t{1} << 53U, last, "interval is too large");
  const std::uint64_t drawn = first + dice.below(width + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

void Sandbox::stop(lua_State* lua, const std::string& reason) {
  if (stopped_.empty()) {
    stopped_ = position_in(lua) + reason;
  }
}

std::string Sandbox::position_in(lua_State* lua) const {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    if (lua_getinfo(lua, "l", &frame) != 0 && frame.currentline > 0) {
      return fmt::format("{}:{}: ", file_, frame.currentline);
    }
  }
  return file_ + ": ";
}

std::string Sandbox::describe_error(lua_State* lua) const {
  const std::string message = lua_isstring(lua, -1) != 0
                                  ? lua_tostring(lua, -1)
                                  : fmt::format("error with a {} value", luaL_typename(lua, -1));
  if (message.starts_with(kChunkPrefix)) {
    return file_ + ":" + message.substr(kChunkPrefix.size());
  }
  return position_in(lua) + message;
}

}  // namespace homing::bots
