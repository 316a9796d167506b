#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace homing {

/// Why this cannot name a player or a room, as in "is empty". `max_length` counts code points.
std::optional<std::string> name_problem(std::string_view name, int max_length);

}  // namespace homing
