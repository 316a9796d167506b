#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/modes.hpp"

namespace homing {

struct ServedReplay {
  std::string file;
  std::optional<Tick> from;
  float speed = 1;
};

/// One mode, in which each room plays the recording by itself. Throws SettingsError if the file
/// cannot be played.
std::shared_ptr<const Modes> make_replay_mode(const ServedReplay& replay, Settings settings,
                                              ObstacleCache& levels);

}  // namespace homing
