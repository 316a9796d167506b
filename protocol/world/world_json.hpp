#pragma once

#include <optional>
#include <span>
#include <string>

#include "homing/messages.hpp"
#include "homing/world.hpp"

namespace homing {

/// A replay prints every player's messages, so it also says whose each one is.
struct PrintedMessage {
  GameMessage message;
  std::optional<ShipId> from{};  ///< The player who sent it to the rules.
  std::optional<ShipId> to{};    ///< Whom the rules sent it to. none, printed null, is everyone.
};

/// One line of `--print`, without the newline. Floats read back to the same bits. `roster` is
/// ordered by id, and `properties` by ship and then by key.
std::string to_json_line(const World& world, std::span<const RosterEntry> roster,
                         std::span<const Property> properties = {},
                         std::span<const PrintedMessage> messages = {},
                         std::span<const ShipClass> classes = {});

}  // namespace homing
