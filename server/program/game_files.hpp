#pragma once

// From the files of a game to the modes that rooms are opened in.

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "host/modes.hpp"
#include "ops/monitor.hpp"
#include "program/file_watch.hpp"
#include "settings/load.hpp"

namespace homing {

class GameScript;
class MeshIndex;

struct ModeFiles {
  Settings settings;
  std::shared_ptr<const GameScript> script;  ///< Null without `rules.script`.
  std::size_t revision = 0;                  ///< As in Mode.
};

/// What one list of `[[meshes]]` came to.
struct LoadedMeshes {
  std::vector<MeshSettings> meshes;
  std::map<std::filesystem::path, FileStamp> files;  ///< As they were just before they were read.
  std::shared_ptr<const LevelMesh> mesh;
  std::shared_ptr<const MeshIndex> index;  ///< Held, so that scripts' trials and modes share it.
};

/// Everything read and checked.
struct GameFiles {
  [[nodiscard]] const Settings& settings() const { return modes.front().settings; }

  std::vector<ModeFiles> modes;              ///< The default one first.
  std::vector<std::filesystem::path> paths;  ///< What was read, for --watch.
  std::vector<LoadedMeshes> meshes;          ///< Modes with equal lists share one.
};

/// Throws SettingsError, for a script or a mesh too. `running` is as for load_settings_by_mode, and
/// meshes are taken from `earlier` unless their files have changed. It waits for the disk and runs
/// scripts, so it is not for a thread that players wait on.
GameFiles read_game_files(const SettingsSources& sources, const Settings* running = nullptr,
                          std::span<const LoadedMeshes> earlier = {});

/// Scripts write to the log, and count their failures in `counters`, which must outlive the rooms.
std::shared_ptr<const Modes> make_modes(const GameFiles& files, ObstacleCache& levels,
                                        ServerCounters& counters);

}  // namespace homing
