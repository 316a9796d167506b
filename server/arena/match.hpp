#pragma once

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

/// An arena with its rules. What players ask for takes effect in the next step.
class Match {
 public:
  /// Without `rules` it plays the built-in game. `obstacles` is the index of the settings' level,
  /// as from an ObstacleCache. Without it the match builds its own.
  explicit Match(const GameSettings& settings, std::unique_ptr<Rules> rules = {},
                 FirstCounts first = {}, std::optional<Obstacles> obstacles = {});

  /// The same, but shares the settings too, and so holds no copy of the level.
  Match(std::shared_ptr<const GameSettings> settings, std::unique_ptr<Rules> rules,
        FirstCounts first, std::optional<Obstacles> obstacles);

  ~Match();

  /// `team` is 0 to leave the choice to the rules. Returns ShipId::none if the name is over
  /// kMaxShipNameBytes, or the room holds kMaxShips.
  ShipId join(const std::string& name, TeamIndex team);
  void leave(ShipId ship);

  /// Holds until the next call for that ship, through death and respawn.
  void steer(ShipId ship, Stick stick);

  /// The next step's report has exactly one ShotResult for it, in the order of these calls.
  void fire(const FireRequest& request);

  /// The report is valid until the next step.
  const TickReport& step();

  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] const GameSettings& settings() const { return *settings_; }

  /// What the last step applied. Another arena given the same commands reaches the same bits.
  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

 private:
  void judge_requests();
  Refusal judge(const FireRequest& request, const FireOrder& order);
  void tell_rules_of_hits(const TickReport& report);
  void tell_rules_of_blast(const HarmfulEnd& end);
  void tell_rules_of_hit(const HarmfulEnd& end, ShipId ship);
  void tell_rules_of_launches();

  std::shared_ptr<const GameSettings> settings_;
  Arena arena_;
  FireControl fire_control_;
  StagedGame game_;
  std::unique_ptr<Rules> rules_;
  std::vector<FireRequest> requests_;
  std::vector<Command> commands_;
};

/// Told of every step of one room, on its worker thread. It must not block.
class MatchObserver {
 public:
  virtual ~MatchObserver() = default;
  virtual void after_step(const Match& match, const TickReport& report) = 0;
};

}  // namespace homing
