#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arena/arena.hpp"
#include "arena/fire_control.hpp"
#include "arena/staged_game.hpp"
#include "homing/rules.hpp"

namespace homing {

/// A recorded match.
struct Playback {
  ArenaState start;  ///< One that Arena::restore accepts. For a room, at a snapshot tick.

  /// Appends the next tick's commands. False once the recording has ended.
  std::function<bool(std::vector<Command>& commands)> next;

  float speed = 1;  ///< How much faster than its tick rate the room is ticked.
};

/// An arena with its rules. What players ask for takes effect in the next step.
class Match {
 public:
  /// Without `rules` it plays the built-in game. `obstacles` is the index of the settings' level,
  /// as from an ObstacleCache. Without it the match builds its own.
  explicit Match(const GameSettings& settings, std::unique_ptr<Rules> rules = {},
                 FirstCounts first = {}, std::optional<Obstacles> obstacles = {});

  /// The same, but shares the settings too, and so holds no copy of the level. With a `playback`
  /// it has neither rules nor players.
  Match(std::shared_ptr<const GameSettings> settings, std::unique_ptr<Rules> rules,
        FirstCounts first, std::optional<Obstacles> obstacles,
        std::optional<Playback> playback = {});

  ~Match();

  /// `team` is 0 to leave the choice to the rules. `keep` is the id that the player had before a
  /// restart. Returns ShipId::none if that is taken, the name is over kMaxShipNameBytes, or the
  /// room holds kMaxShips.
  ShipId join(const std::string& name, TeamIndex team, const Value& claims = ValueTable{},
              ShipId keep = ShipId::none, ClassIndex ship_class = 0);
  void leave(ShipId ship);

  /// An id for a player who will join later, with it as `keep`.
  ShipId reserve_ship_id() { return game_.next_free_id(); }
  void set_claims(ShipId player, const Value& claims) { game_.set_claims(player, claims); }

  /// Holds until the next call for that ship, through death and respawn.
  void steer(ShipId ship, Stick stick);

  /// Holds until the next call for that ship.
  void lock(ShipId ship, const LockRequest& request) { fire_control_.lock(ship, request); }

  /// The rules are asked when the ship is next dead.
  void choose_class(ShipId ship, ClassIndex ship_class) { wanted_classes_[ship] = ship_class; }

  /// The next step's report has exactly one ShotResult for it, in the order of these calls.
  void fire(const FireRequest& request);

  /// For a ship that another client takes over, which counts its shots from the first muzzle.
  void reset_muzzles(ShipId ship) { game_.reset_muzzles(ship); }

  /// Gives the rules a player's message.
  void deliver(ShipId from, const GameMessage& message);

  /// For an owner that plays the rules' part between steps. It must add and remove ships by join()
  /// and leave(), since no hook ends after its calls.
  [[nodiscard]] Game& game() { return game_; }

  /// The report is valid until the next step.
  const TickReport& step();

  /// What the rules asked of the room before the last step. It waits for that step, so that what
  /// they did beside it has happened.
  [[nodiscard]] const RoomOrders& orders() const { return orders_; }

  /// The rules have called finish, or the recording has ended.
  [[nodiscard]] bool is_finished() const { return game_.is_finished() || has_played_back_; }
  std::optional<MatchResult> take_result() { return game_.take_result(); }

  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] const FireControl& fire_control() const { return fire_control_; }
  [[nodiscard]] const GameSettings& settings() const { return *settings_; }
  [[nodiscard]] bool is_playback() const { return playback_.has_value(); }

  /// Where the counters have got to.
  [[nodiscard]] FirstCounts counts() const;

  /// What the last step applied. Another arena given the same commands reaches the same bits.
  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

  /// What the next step would apply.
  [[nodiscard]] std::span<const Command> staged_commands() const { return game_.commands(); }

 private:
  const TickReport& step_by_rules();
  void judge_requests();
  void judge(const FireRequest& request);
  void tell_rules_of_hits(const TickReport& report);
  void tell_rules_of_blast(const HarmfulEnd& end);
  void tell_rules_of_hit(const HarmfulEnd& end, ShipId ship, float strength);
  void tell_rules_of_encounters(const TickReport& report);
  void tell_rules_of_ends(const TickReport& report);
  void tell_rules_of_launches();
  void tell_rules_of_crashes(const TickReport& report);
  void change_classes();
  void ask_for_class(const ShipStatus& ship, ClassIndex wanted);

  std::shared_ptr<const GameSettings> settings_;
  Arena arena_;
  FireControl fire_control_;
  StagedGame game_;
  std::unique_ptr<Rules> rules_;
  std::optional<Playback> playback_;
  bool has_played_back_ = false;
  std::vector<FireRequest> requests_;
  std::map<ShipId, ClassIndex> wanted_classes_;
  std::vector<Command> commands_;
  RoomOrders orders_;
};

/// Told of every step of one room, on its worker thread. It must not block.
class MatchObserver {
 public:
  virtual ~MatchObserver() = default;
  virtual void after_step(const Match& match, const TickReport& report) = 0;
};

}  // namespace homing
