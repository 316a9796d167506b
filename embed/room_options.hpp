#pragma once

#include "homing/embed.hpp"
#include "homing/game_settings.hpp"

namespace homing {

/// Throws std::invalid_argument for an option that is out of range, and names it.
GameSettings settings_of(const EmbeddedRoomOptions& options);

}  // namespace homing
