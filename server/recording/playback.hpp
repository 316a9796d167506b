#pragma once

#include <functional>
#include <iosfwd>

#include "recording/chunk.hpp"

namespace homing {

/// Shown the arena after each tick that is played.
using TickWatcher = std::function<void(const Arena& arena, const TickReport& report)>;

/// Steps an arena through a recording's commands, and says in `log` how that went. After a fault
/// it goes on from the next keyframe. True if every tick in the file was verified.
bool play_recording(std::istream& file, const TickWatcher& watch, std::ostream& log);

}  // namespace homing
