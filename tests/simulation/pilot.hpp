#pragma once

#include <random>

#include "homing/rules.hpp"
#include "simulation/simulation.hpp"

namespace homing::sim {

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
  }
  bool chance(double share) { return between(0, 1) < share; }
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  Duration up_to(Duration longest) { return from_seconds(between(0, to_seconds(longest))); }

 private:
  std::mt19937_64 engine_;
};

/// Plays as a person with a keyboard does: holds keys for a moment, and fires along the nose at a
/// ship that it can see, or with an interceptor at a missile.
class Pilot {
 public:
  Pilot(Player& player, std::uint64_t seed, double shots_per_second);

  bool fires = true;
  std::vector<ShotId> shots;

 private:
  void play(const World& world);

  Player& player_;
  Dice dice_;
  double shots_per_second_;
  Time next_turn_;
};

/// The built-in game, but every drone throws its stick somewhere new in every tick.
class JinkingRules final : public StandardRules {
 public:
  void on_tick(Game& game) override;
};

HostOptions with_jinking_drones();

}  // namespace homing::sim
