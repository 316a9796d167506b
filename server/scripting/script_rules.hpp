#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "homing/rules.hpp"
#include "script/sandbox.hpp"
#include "scripting/throttled_log.hpp"

namespace homing::script {

enum class Hook : std::uint8_t {
  on_start,
  on_join,
  on_leave,
  on_fire,
  on_hit,
  on_tick,
  on_launch,
  on_missile_end,
  on_message,
  on_new_round,
  on_split,
  on_intercepted,
  on_decoyed,
  on_class,
  on_press,
  on_crash,
};

/// Calls the script's function for each hook that it defines, and the built-in game for the rest.
class ScriptRules final : public StandardRules {
 public:
  /// `main` must outlive it.
  ScriptRules(const Source& main, decltype(Outside::module) module, std::string room_name,
              ScriptLog log);

  void on_start(Game& game) override;
  void on_join(Game& game, const ShipStatus& ship) override;
  void on_leave(Game& game, const ShipStatus& ship) override;
  bool on_fire(Game& game, const FireOrder& order) override;
  void on_hit(Game& game, const Impact& impact) override;
  void on_tick(Game& game) override;
  void on_launch(Game& game, const LaunchResult& result) override;
  void on_missile_end(Game& game, const Event& end) override;
  void on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                  std::string_view data) override;
  void on_new_round(Game& game) override;
  void on_split(Game& game, const Event& split, MissileId first_child, int children) override;
  void on_intercepted(Game& game, const Event& end, MissileId interceptor) override;
  void on_decoyed(Game& game, const Event& event, MissileId flare) override;
  bool on_class(Game& game, const ShipStatus& ship, ClassIndex wanted) override;
  void on_press(Game& game, const ShipStatus& ship, int button) override;
  void on_crash(Game& game, const ShipStatus& ship, float speed) override;

  // For functions that Lua calls.

  static ScriptRules& of(lua_State* lua);
  [[nodiscard]] Game& game() const { return *game_; }
  [[nodiscard]] bool is_in(Hook hook) const { return hook_ == hook; }

  /// Since the room opened.
  [[nodiscard]] double seconds() const;

  /// Raises an error unless the first argument is `game`. Any call on it may take long, so this
  /// also checks the script's time.
  Game& check_game(lua_State* lua);

  /// The same, for a call that makes the room hold `changes` until its next tick.
  Game& check_game_to_change(lua_State* lua, std::size_t changes = 1);

  /// Runs a hook of the built-in game, which may change that many things. Called once from the
  /// script's own hook of that name, it is what the room would do anyway, and is not charged.
  void run_standard(lua_State* lua, Hook hook, std::size_t changes,
                    const std::function<void(Game&)>& body);

 private:
  struct Debt {
    Duration time{};
    Tick reckoned_at{};
  };

  /// What one player has cost the script lately.
  struct Sender {
    Debt messages;
    Debt inputs;  ///< Presses and choices of class.
    bool is_kicked = false;
  };

  void repay(Debt& debt, double share_of_tick) const;
  bool can_afford_input(const Debt& debt);
  void charge(Sender& sender, const ShipStatus& ship, Duration cost);
  void open(Game& game);
  void check_hook_names();
  void keep_up_with(Game& game);
  void push_hook(lua_State* lua, Hook hook) const;
  bool defines(Hook hook);

  /// False if the built-in game must stand in. What the function returns goes to `take_results`.
  template <typename TakeResults, typename... Arguments>
  bool call_hook(Game& game, Hook hook, TakeResults take_results, const Arguments&... arguments);

  /// For a hook that a player can call up in every tick. False if it was skipped to save time.
  template <typename TakeResults, typename Argument>
  bool call_input_hook(Game& game, Hook hook, TakeResults take_results, const ShipStatus& ship,
                       const Argument& argument);

  void attempt(const std::function<void(lua_State*)>& body);
  void close(std::string_view fault);

  const Source& main_;
  std::string room_name_;
  ThrottledLog log_;
  Sandbox sandbox_;
  Game* game_ = nullptr;  ///< That of the present hook.
  int game_table_ = 0;    ///< A reference in the registry.
  const void* game_table_address_ = nullptr;
  Tick opened_{};
  Tick tick_{};
  std::size_t changes_ = 0;  ///< In this tick.
  std::optional<Hook> hook_;
  bool has_run_standard_ = false;  ///< In this hook.
  std::map<ShipId, Sender> senders_;
  double next_refund_ = 0;
  bool may_blame_sender_ = false;
  bool is_closed_ = false;
};

}  // namespace homing::script
