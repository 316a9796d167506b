#pragma once

// What rules ask of the room around their arena. None of it changes the world, so none is a
// command.

#include <optional>
#include <string>
#include <vector>

#include "homing/ids.hpp"
#include "homing/value.hpp"

namespace homing {

struct Kick {
  ShipId ship = ShipId::none;
  std::string reason;
};

struct RoomOrders {
  std::vector<Kick> kicks;
  std::optional<std::string> next_mode;
  std::optional<std::string> closing_reason;
};

struct PlayerResult {
  std::string name;
  std::int32_t score = 0;
  std::string team;  ///< Empty for none.
  Value claims;
};

/// A finished match, as it stood when the rules said so.
struct MatchResult {
  std::string mode;
  std::vector<PlayerResult> players;
  Value result;
};

}  // namespace homing
