#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "script/script_error.hpp"
#include "script/sources.hpp"
#include "script/time_budget.hpp"

struct lua_State;
struct lua_Debug;

namespace homing::script {

/// A script that passes one is stopped. No pcall can catch that.
struct Limits {
  std::size_t memory_bytes = 0;
  std::size_t string_bytes = 0;  ///< Bounds the work that one comparison or conversion can be.
  std::string out_of_time;       ///< The error to give once the TimeBudget is spent.
  std::int64_t instructions_per_turn = std::numeric_limits<std::int64_t>::max();
  std::string out_of_instructions;
};

/// All that a script can reach, beside the functions that its owner adds.
struct Outside {
  std::function<void(std::string_view line)> print;
  std::function<double()> random;                                ///< From 0 up to 1.
  std::function<const Source&(const std::string& name)> module;  ///< Throws if there is none.
};

/// A Lua state that can reach no file, process or socket, and cannot hang or exhaust this one.
///
/// A script runs in turns, and is checked against its limits every few steps. A step is an
/// instruction, a call, or one round of a loop in a library function. None can do more work than
/// the script's largest string or table holds, so the larger that is, the more often it is checked.
class Sandbox {
 public:
  /// A Lua thread, kept from the collector for as long as this lives.
  class Coroutine {
   public:
    explicit Coroutine(Sandbox& sandbox);
    ~Coroutine();
    Coroutine(const Coroutine&) = delete;
    Coroutine& operator=(const Coroutine&) = delete;

    [[nodiscard]] lua_State* thread() const { return thread_; }

   private:
    lua_State* main_;
    lua_State* thread_;
    int reference_;
  };

  /// `main_path` is the script's main file, from whose folder the others are named.
  Sandbox(std::string main_path, Limits limits, Outside outside);
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  static Sandbox& of(lua_State* lua);

  /// For setting up between turns. Nothing that could call a script's function may use it.
  [[nodiscard]] lua_State* state() const { return state_; }

  /// It starts empty.
  TimeBudget& time() { return time_; }

  [[nodiscard]] const Outside& outside() const { return outside_; }
  [[nodiscard]] bool is_stopped() const { return !stopped_.empty(); }

  /// Lets a script run again that was stopped for time, once it has been given more. False if
  /// another limit stopped it.
  bool pardon();

  /// Compiles a file without running it. Throws ScriptError.
  void check_syntax(const Source& source);

  /// Runs a file's text, as one turn. Throws ScriptError.
  void run(const Source& source);

  /// Runs `body` as one turn, in which it may use Lua freely and raise errors. It may be called
  /// within another turn. Throws ScriptError.
  void call(const std::function<void(lua_State*)>& body);

  /// Runs one turn. True if the coroutine waits, and false if it returned. Throws ScriptError.
  bool resume(const Coroutine& coroutine, int arguments);

  /// "file:line: " of where the Lua function on top of the stack begins. It is popped.
  [[nodiscard]] std::string position_of_function(lua_State* lua) const;

  // For functions that Lua calls. Each raises a Lua error if the script is stopped.

  /// Call it in each round of a loop whose length the script chooses.
  void step(lua_State* lua) {
    if (--steps_to_check_ <= 0) {
      check(lua);
    }
  }

  /// Call it after work that may have been long.
  void check(lua_State* lua);

  /// For a limit of the owner's.
  [[noreturn]] void stop(lua_State* lua, const std::string& reason);

 private:
  enum class Shortage : std::uint8_t { none, memory, string, time };

  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void watch(lua_State* lua, lua_Debug* event);
  static int protected_call(lua_State* lua);
  static int finish_protected_call(lua_State* lua, int status, std::intptr_t context);
  static int require(lua_State* lua);

  Shortage shortage_for(std::size_t size, std::size_t others, bool is_string);
  void check_at_most_every(int steps);
  void set_hook(lua_State* lua) const;
  int compile(lua_State* lua, const Source& source);
  void note_failure(lua_State* lua, int status);
  void note_stop(lua_State* lua, const std::string& reason);
  [[nodiscard]] std::string path_of(const lua_Debug& frame) const;
  [[nodiscard]] std::string position_in(lua_State* lua) const;
  [[nodiscard]] std::string describe_error(lua_State* lua) const;

  std::string main_path_;
  Limits limits_;
  Outside outside_;
  TimeBudget time_;
  std::map<std::string, std::string, std::less<>> paths_;  ///< By the names that Lua knows.
  std::size_t memory_bytes_ = 0;
  std::int64_t instructions_ = 0;
  int steps_between_checks_;
  int steps_to_check_ = 0;
  Shortage shortage_ = Shortage::none;  ///< Why memory was last refused in this turn.
  std::string stopped_;                 ///< The limit that was broken, and where.
  lua_State* running_ = nullptr;        ///< Set during a turn.
  std::unique_ptr<Coroutine> spare_;    ///< For `call`.

  /// Between turns only our own small requests are made, and Lua would abort if one failed.
  bool is_limited_ = false;

  lua_State* state_;
};

}  // namespace homing::script
