#pragma once

#include <algorithm>
#include <string>

#include "bots/play/bot.hpp"
#include "bots/script/interpreter.hpp"

namespace homing::bots {

/// One bot's run through its group's Lua function, which starts again whenever it returns.
///
/// A script has a clock of its own, which only its waits advance. So a late turn does not shift the
/// later ones, and a shot is timed from when it should have left.
class Behaviour {
 public:
  /// `function` is a reference in the sandbox's registry.
  Behaviour(Interpreter& interpreter, int function, Bot& bot, int number, const std::string& name);
  ~Behaviour();
  Behaviour(const Behaviour&) = delete;
  Behaviour& operator=(const Behaviour&) = delete;

  /// The one whose method Lua is calling. Raises a Lua error unless the first argument is its bot.
  static Behaviour& of(lua_State* lua);

  [[nodiscard]] Time next_turn() const { return std::max(clock_, held_until_); }

  /// Runs the script to its next wait. Throws ScriptError.
  void take_turn();

  /// Moves the clock over a time in which the bot was not in the game.
  void skip_to(Time now);

  Bot& bot() { return bot_; }
  [[nodiscard]] Time clock() const { return clock_; }
  [[nodiscard]] Duration age() const { return clock_ - started_; }
  void wait(Duration duration) { clock_ += duration; }

  /// Puts the next turn off but leaves the clock, for a delay that is the server's doing.
  void hold_until(Time when) { held_until_ = when; }

 private:
  Interpreter& interpreter_;
  Bot& bot_;
  script::Sandbox::Coroutine coroutine_;
  int function_;
  int table_ = 0;
  const void* table_address_ = nullptr;
  const std::string& name_;
  Time clock_{};
  Time started_{};
  Time held_until_{};
  bool waiting_ = false;
};

}  // namespace homing::bots
