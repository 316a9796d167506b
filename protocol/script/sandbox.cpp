#include "script/sandbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "script/library.hpp"
#include "script/lua.hpp"

namespace homing::script {
namespace {

constexpr int kMostStepsBetweenChecks = 200;

/// What the steps between two checks may read, if each reads the script's largest block.
constexpr std::size_t kBytesBetweenChecks = 1 << 20;

/// Building a larger block is work enough to check the time for.
constexpr std::size_t kLargeBlockBytes = 1 << 16;

/// A string's block also holds its header.
constexpr std::size_t kStringOverheadBytes = 64;

int call_body(lua_State* lua) {
  const auto* body = static_cast<std::function<void(lua_State*)>*>(lua_touserdata(lua, 1));
  lua_pop(lua, 1);
  (*body)(lua);
  return 0;
}

}  // namespace

Sandbox::Coroutine::Coroutine(Sandbox& sandbox) : main_(sandbox.state_) {
  // Within a turn this is not the thread that runs, so no error of its own could be caught.
  const bool was_limited = std::exchange(sandbox.is_limited_, false);
  thread_ = lua_newthread(main_);
  reference_ = luaL_ref(main_, LUA_REGISTRYINDEX);
  sandbox.is_limited_ = was_limited;
}

Sandbox::Coroutine::~Coroutine() {
  luaL_unref(main_, LUA_REGISTRYINDEX, reference_);
}

Sandbox::Sandbox(std::string main_path, Limits limits, Outside outside)
    : main_path_(std::move(main_path)),
      limits_(std::move(limits)),
      outside_(std::move(outside)),
      steps_between_checks_(kMostStepsBetweenChecks),
      state_(lua_newstate(allocate, this)) {
  if (state_ == nullptr) {
    throw std::bad_alloc();
  }
  *static_cast<void**>(lua_getextraspace(state_)) = nullptr;

  open_library(state_, limits_.string_bytes);
  lua_register(state_, "pcall", protected_call);
  lua_newtable(state_);
  lua_pushcclosure(state_, require, 1);
  lua_setglobal(state_, "require");
}

Sandbox::~Sandbox() {
  spare_.reset();
  lua_close(state_);
}

Sandbox& Sandbox::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Sandbox*>(self);
}

// ---- Turns

void Sandbox::check_syntax(const Source& source) {
  const Coroutine coroutine(*this);
  if (compile(coroutine.thread(), source) != LUA_OK) {
    throw ScriptError(describe_error(coroutine.thread()));
  }
}

void Sandbox::run(const Source& source) {
  call([&](lua_State* lua) {
    if (compile(lua, source) != LUA_OK) {
      lua_error(lua);
    }
    lua_call(lua, 0, 0);
  });
}

/// It uses a coroutine, rather than lua_pcall, since that keeps its stack to tell where it failed.
void Sandbox::call(const std::function<void(lua_State*)>& body) {
  // A failed turn leaves its coroutine dead, and an inner turn finds the spare one in use.
  std::unique_ptr<Coroutine> coroutine =
      spare_ ? std::move(spare_) : std::make_unique<Coroutine>(*this);
  lua_pushcfunction(coroutine->thread(), call_body);
  lua_pushlightuserdata(coroutine->thread(), const_cast<std::function<void(lua_State*)>*>(&body));
  resume(*coroutine, 1);
  spare_ = std::move(coroutine);
}

bool Sandbox::resume(const Coroutine& coroutine, int arguments) {
  lua_State* lua = coroutine.thread();
  lua_State* outer = std::exchange(running_, lua);
  const bool starts_clock = !time_.is_running();
  if (starts_clock) {
    time_.start();
  }
  instructions_ = outer == nullptr ? 0 : instructions_;
  shortage_ = Shortage::none;
  steps_to_check_ = 0;
  set_hook(lua);

  int results = 0;
  const bool was_limited = std::exchange(is_limited_, true);
  const int status = lua_resume(lua, outer, arguments, &results);
  is_limited_ = was_limited;
  if (starts_clock) {
    time_.stop();
  }
  running_ = outer;
  if (outer != nullptr) {
    set_hook(outer);
  }

  note_failure(lua, status);
  if (is_stopped()) {
    throw ScriptError(stopped_);
  }
  if (status != LUA_OK && status != LUA_YIELD) {
    throw ScriptError(describe_error(lua));
  }
  lua_pop(lua, results);
  return status == LUA_YIELD;
}

// ---- Limits

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  Sandbox& sandbox = *static_cast<Sandbox*>(self);
  const std::size_t held = block == nullptr ? 0 : old_size;
  const std::size_t others = sandbox.memory_bytes_ - held;
  if (new_size == 0) {
    std::free(block);
    sandbox.memory_bytes_ = others;
    return nullptr;
  }

  if (sandbox.is_limited_ && new_size > held) {
    const bool is_string = block == nullptr && old_size == LUA_TSTRING;
    if (const Shortage shortage = sandbox.shortage_for(new_size, others, is_string);
        shortage != Shortage::none) {
      sandbox.shortage_ = shortage;
      return nullptr;
    }
  }
  void* moved = std::realloc(block, new_size);
  if (moved != nullptr) {
    sandbox.memory_bytes_ = others + new_size;
  }
  return moved;
}

Sandbox::Shortage Sandbox::shortage_for(std::size_t size, std::size_t others, bool is_string) {
  if (size > limits_.memory_bytes || others + size > limits_.memory_bytes) {
    // Lua now collects all its garbage and asks again, so any step may have become a long one.
    check_at_most_every(1);
    return Shortage::memory;
  }
  if (is_string && size > limits_.string_bytes + kStringOverheadBytes) {
    return Shortage::string;
  }
  if (size * steps_between_checks_ > kBytesBetweenChecks) {
    check_at_most_every(static_cast<int>(kBytesBetweenChecks / size));
  }
  return size >= kLargeBlockBytes && time_.is_spent() ? Shortage::time : Shortage::none;
}

void Sandbox::check_at_most_every(int steps) {
  steps_between_checks_ = std::clamp(steps, 1, steps_between_checks_);
  steps_to_check_ = std::min(steps_to_check_, steps_between_checks_);
  if (running_ != nullptr) {
    set_hook(running_);
  }
}

/// Lua allows this at any moment, even from a signal handler, and so from the allocator.
void Sandbox::set_hook(lua_State* lua) const {
  if (lua_gethookcount(lua) != steps_between_checks_) {
    lua_sethook(lua, watch, LUA_MASKCOUNT | LUA_MASKCALL, steps_between_checks_);
  }
}

void Sandbox::watch(lua_State* lua, lua_Debug* event) {
  Sandbox& sandbox = of(lua);
  if (event->event == LUA_HOOKCOUNT) {
    sandbox.instructions_ += sandbox.steps_between_checks_;
    sandbox.check(lua);
  } else if (lua_Debug caller; lua_getstack(lua, 1, &caller) != 0) {
    sandbox.step(lua);  // But not for the outermost call, which has no line to blame.
  }
}

void Sandbox::check(lua_State* lua) {
  steps_to_check_ = steps_between_checks_;
  if (instructions_ > limits_.instructions_per_turn) {
    stop(lua, limits_.out_of_instructions);
  }
  if (is_stopped() || time_.is_spent()) {
    stop(lua, limits_.out_of_time);
  }
}

bool Sandbox::pardon() {
  if (stopped_.ends_with(limits_.out_of_time)) {
    stopped_.clear();
  }
  return !is_stopped();
}

void Sandbox::stop(lua_State* lua, const std::string& reason) {
  note_stop(lua, reason);
  raise_error(lua, "stopped");
}

void Sandbox::note_stop(lua_State* lua, const std::string& reason) {
  if (!is_stopped()) {
    stopped_ = position_in(lua) + reason;
    check_at_most_every(1);  // So that no __close gets to run.
  }
}

/// The status alone proves nothing: Lua also gives it for error("not enough memory").
void Sandbox::note_failure(lua_State* lua, int status) {
  switch (status == LUA_ERRMEM ? shortage_ : Shortage::none) {
    case Shortage::none:
      break;
    case Shortage::memory:
      note_stop(lua, fmt::format("the script needs more than {} MB of memory",
                                 limits_.memory_bytes >> 20U));
      break;
    case Shortage::string:
      note_stop(lua, fmt::format("a string may take at most {} MB of memory",
                                 limits_.string_bytes >> 20U));
      break;
    case Shortage::time:
      note_stop(lua, limits_.out_of_time);
      break;
  }
}

int Sandbox::protected_call(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcallk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, 0, finish_protected_call);
  return finish_protected_call(lua, status, 0);
}

int Sandbox::finish_protected_call(lua_State* lua, int status, std::intptr_t /*context*/) {
  Sandbox& sandbox = of(lua);
  sandbox.note_failure(lua, status);
  if (sandbox.is_stopped()) {
    return lua_error(lua);
  }
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, status == LUA_OK || status == LUA_YIELD ? 1 : 0);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

// ---- Files

/// Its upvalue holds what each module gave, and itself for a module that is still loading.
int Sandbox::require(lua_State* lua) {
  const int loaded = lua_upvalueindex(1);
  const std::string name(check_text(lua, 1));
  const auto remember_top = [&] {
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, loaded);
  };

  lua_pushvalue(lua, 1);
  if (lua_rawget(lua, loaded) != LUA_TNIL) {
    if (lua_rawequal(lua, -1, loaded) != 0) {
      raise_error(lua,
                  fmt::format("module \"{}\" requires itself, or failed to load before", name));
    }
    return 1;
  }

  const Source* source = nullptr;
  try {
    source = &of(lua).outside_.module(name);
  } catch (const std::exception& error) {
    raise_error(lua, error.what());
  }
  if (of(lua).compile(lua, *source) != LUA_OK) {
    return lua_error(lua);
  }
  lua_pushvalue(lua, loaded);
  remember_top();
  lua_pop(lua, 1);

  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  if (lua_isnil(lua, -1)) {
    lua_pushboolean(lua, 1);
  }
  remember_top();
  return 1;
}

/// Lua is told only the path within the script's folder: it cuts long names short, and a script
/// may show its errors to players. The whole path is put back in the errors that we report.
int Sandbox::compile(lua_State* lua, const Source& source) {
  const std::filesystem::path folder = std::filesystem::path(main_path_).parent_path();
  std::string name = std::filesystem::path(source.path).lexically_proximate(folder).string();
  name.erase(0, name.size() - std::min<std::size_t>(name.size(), LUA_IDSIZE - 1));
  paths_[name] = source.path;
  return luaL_loadbufferx(lua, source.text.data(), source.text.size(), ("=" + name).c_str(), "t");
}

std::string Sandbox::path_of(const lua_Debug& frame) const {
  const auto found = paths_.find(frame.short_src);
  return found != paths_.end() ? found->second : main_path_;
}

std::string Sandbox::position_of_function(lua_State* lua) const {
  lua_Debug frame{};
  lua_getinfo(lua, ">S", &frame);
  return fmt::format("{}:{}: ", path_of(frame), std::max(frame.linedefined, 1));
}

std::string Sandbox::position_in(lua_State* lua) const {
  lua_Debug frame{};
  for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
    if (lua_getinfo(lua, "Sl", &frame) != 0 && frame.currentline > 0) {
      return fmt::format("{}:{}: ", path_of(frame), frame.currentline);
    }
  }
  return main_path_ + ": ";
}

std::string Sandbox::describe_error(lua_State* lua) const {
  const std::string message = lua_isstring(lua, -1) != 0
                                  ? lua_tostring(lua, -1)
                                  : fmt::format("error with a {} value", luaL_typename(lua, -1));
  for (const auto& [name, path] : paths_) {
    if (message.starts_with(name + ":")) {
      return path + message.substr(name.size());
    }
  }
  return position_in(lua) + message;
}

}  // namespace homing::script
