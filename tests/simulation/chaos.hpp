#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace homing::sim {

/// Plays a match that `seed` makes up, through network faults that it makes up too, and then lets
/// the network heal. Returns every rule that was broken.
std::vector<std::string> play_through_chaos(std::uint64_t seed);

}  // namespace homing::sim
