#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "bots/play/dice.hpp"
#include "bots/script/watchdog.hpp"

struct lua_State;
struct lua_Debug;

namespace homing::bots {

/// Its message starts with the file, and with the line if there is one.
struct ScriptError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A Lua state that can reach no file, process or socket, and cannot hang or exhaust this one.
class Sandbox {
 public:
  /// A turn lasts from one wait to the next. The memory is shared by all bots.
  static constexpr int kMaxInstructionsPerTurn = 2'000'000;
  static constexpr std::size_t kMaxMemoryBytes = std::size_t{256} << 20U;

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

  /// `file` is what error messages call the script.
  explicit Sandbox(std::string file);
  ~Sandbox();

  [[nodiscard]] lua_State* state() const { return state_; }

  /// Runs a file's text. Throws ScriptError.
  void run(std::string_view source);

  /// Runs one turn, in which math.random draws on `dice`. True if the coroutine waits, and false if
  /// it returned. Throws ScriptError.
  bool resume(const Coroutine& coroutine, int arguments, Dice& dice);

 private:
  static Sandbox& of(lua_State* lua);
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void watch(lua_State* lua, lua_Debug* event);
  static int protected_call(lua_State* lua);
  static int finish_protected_call(lua_State* lua, int status, std::intptr_t context);
  static int random(lua_State* lua);

  void open_libraries();
  void stop(lua_State* lua, const std::string& reason);
  [[nodiscard]] std::string position_in(lua_State* lua) const;
  [[nodiscard]] std::string describe_error(lua_State* lua) const;

  std::string file_;
  Watchdog watchdog_;
  std::size_t memory_bytes_ = 0;
  int instructions_ = 0;
  Dice* dice_ = nullptr;  ///< Set during a turn.
  std::string stopped_;   ///< The limit that was broken. No pcall can clear it.
  lua_State* state_;
};

}  // namespace homing::bots
