#pragma once

#include <span>
#include <string>

#include "homing/world.hpp"

namespace homing {

/// One line of `--print`, without the newline. Floats read back to the same bits. `roster` gives
/// the ships' names and is ordered by id.
std::string to_json_line(const World& world, std::span<const RosterEntry> roster);

}  // namespace homing
