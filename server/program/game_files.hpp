#pragma once

// From the files of a game to the modes that rooms are opened in.

#include <filesystem>
#include <memory>
#include <vector>

#include "host/modes.hpp"
#include "ops/monitor.hpp"
#include "settings/load.hpp"

namespace homing {

class GameScript;

struct ModeFiles {
  Settings settings;
  std::shared_ptr<const GameScript> script;  ///< Null without `rules.script`.
  std::size_t revision = 0;                  ///< As in Mode.
};

/// Everything read and checked.
struct GameFiles {
  [[nodiscard]] const Settings& settings() const { return modes.front().settings; }

  std::vector<ModeFiles> modes;              ///< The default one first.
  std::vector<std::filesystem::path> paths;  ///< What was read, for --watch.
};

/// Throws SettingsError, for a script too. `running` is as for load_settings_by_mode. It waits for
/// the disk and runs scripts, so it is not for a thread that players wait on.
GameFiles read_game_files(const SettingsSources& sources, const Settings* running = nullptr);

/// Scripts write to the log, and count their failures in `counters`, which must outlive the rooms.
std::shared_ptr<const Modes> make_modes(const GameFiles& files, ObstacleCache& levels,
                                        ServerCounters& counters);

}  // namespace homing
