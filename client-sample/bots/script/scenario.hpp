#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bots/results/threshold.hpp"
#include "bots/script/interpreter.hpp"
#include "bots/script/source.hpp"
#include "homing/client_types.hpp"

namespace homing::bots {

constexpr int kMaxBots = 100'000;
constexpr double kMaxSeconds = 1e8;

/// The number of bots moves evenly to `target` in `seconds`.
struct Stage {
  double seconds = 0;
  int target = 0;

  bool operator==(const Stage&) const = default;
};

struct Group {
  std::string name = "bot";
  int count = 1;
  int rooms = 1;
  ClientOptions options;
  std::optional<int> behaviour;  ///< Where the sandbox's registry holds the function.
  bool websocket = false;        ///< Its transport is then tcp.
};

/// What a Lua file declares.
struct Scenario {
  std::string name;
  std::uint64_t seed = 1;
  double seconds = 30;  ///< Unless there are stages.
  std::vector<Stage> stages;
  std::vector<Threshold> thresholds;
  std::vector<Group> groups;
};

/// Runs the file's top level. Throws ScriptError.
Scenario load_scenario(Interpreter& interpreter);

}  // namespace homing::bots
