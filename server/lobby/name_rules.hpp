#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace homing {

/// Of any name. It is 64 characters of four bytes, the most that `limits.name_length` allows.
constexpr int kMaxNameBytes = 256;

/// Why this cannot name a player or a room, as in "is empty". `max_length` counts code points.
/// A token's names have no limit but kMaxNameBytes, since issuers use ids such as UUIDs.
std::optional<std::string> name_problem(std::string_view name, int max_length = kMaxNameBytes);

}  // namespace homing
