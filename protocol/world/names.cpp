#include <array>

#include "homing/world.hpp"

namespace homing {

std::string_view name_of(Refusal refusal) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"none", "bad_aim", "unknown_weapon", "unknown_target", "not_alive", "cooldown",
       "out_of_range", "out_of_angle", "obstructed", "too_many_missiles", "forbidden", "stale"});
  const auto index = static_cast<std::size_t>(refusal);
  return index < kNames.size() ? kNames[index] : "unknown";
}

std::string_view name_of(EventType type) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"launch", "hit", "expired", "blocked", "detonated",
                                       "left_view", "spawned", "destroyed", "won"});
  const auto index = static_cast<std::size_t>(type);
  return index < kNames.size() ? kNames[index] : "unknown";
}

}  // namespace homing
