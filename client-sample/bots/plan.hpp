#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bots/script/scenario.hpp"
#include "options/client_flags.hpp"

namespace homing::bots {

/// What the command line says about the scenario.
struct Overrides {
  ClientFlags client;
  std::optional<int> bots;
  std::optional<int> rooms;
  std::optional<std::uint64_t> seed;
  std::vector<Threshold> thresholds;
};

struct Seat {
  ClientOptions options;
  std::optional<int> behaviour;
  bool websocket = false;
};

/// A scenario with the flags applied, down to each bot.
struct Plan {
  std::string name;
  std::uint64_t seed = 1;

  /// Taken from the front and given up from the back. The groups are mixed evenly along it, so
  /// that every point of a ramp has them in proportion.
  std::vector<Seat> seats;

  /// A plain duration is a stage of no length in which all join, and one in which they stay.
  std::vector<Stage> stages;
  std::vector<Threshold> thresholds;
};

Plan make_plan(const Scenario& scenario, const Overrides& overrides);

/// How many bots the stages start in all.
std::int64_t bots_requested(const Plan& plan);

}  // namespace homing::bots
