#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "arena/match.hpp"

namespace homing {

/// What a Room needs to play a recording to spectators.
struct RecordedRoom {
  std::shared_ptr<const GameSettings> game;
  Playback playback;
};

/// Starts at the snapshot tick at or before `from`, or as soon after as the file allows. The file
/// is read and checked as it plays. Clients cannot follow a jump, so the playback ends at a damaged
/// stretch, and logs the tick at which to start again. Throws std::runtime_error with the cause.
RecordedRoom open_recorded_room(const std::filesystem::path& file, std::optional<Tick> from,
                                float speed);

}  // namespace homing
