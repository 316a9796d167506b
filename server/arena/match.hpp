#pragma once

#include <functional>
#include <memory>
#include <string>

#include "arena/arena.hpp"

namespace homing {

class Rules;

/// A fire command as it came from the network: any field may hold anything.
struct FireRequest {
  ShipId ship = ShipId::none;
  ShotId shot = ShotId::none;
  WeaponIndex weapon = 0;
  glm::vec3 aim{0};
  ShipId target = ShipId::none;
  Tick seen{};  ///< The shooter's render tick. The lock is judged against the target then.
};

/// An arena with its rules. What players ask for takes effect in the next step.
class Match {
 public:
  /// Without `rules` it plays the built-in game.
  explicit Match(const GameSettings& settings, std::unique_ptr<Rules> rules = {},
                 FirstCounts first = {});
  ~Match();

  /// `team` is 0 to leave the choice to the rules.
  ShipId join(const std::string& name, TeamIndex team);
  void leave(ShipId ship);

  /// Holds until the next call for that ship, through death and respawn.
  void steer(ShipId ship, Stick stick);

  /// The next step's report has exactly one Verdict for it.
  void fire(const FireRequest& request);

  /// The report is valid until the next step.
  const TickReport& step();

  [[nodiscard]] const Arena& arena() const;
};

/// Told of every step of one room, on its worker thread. It must not block.
class MatchObserver {
 public:
  virtual ~MatchObserver() = default;
  virtual void after_step(const Match& match, const TickReport& report) = 0;
};

}  // namespace homing
