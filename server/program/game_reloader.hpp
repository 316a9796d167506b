#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "net/game_server.hpp"
#include "program/file_watch.hpp"
#include "program/game_files.hpp"

namespace homing {

/// Reads the game's files again, gives the server their modes, and logs what came of it. A bad
/// file changes nothing. For use on one thread, which may wait for the disk.
class GameReloader {
 public:
  /// While the files are bad, what would mend them may be a file that is not watched yet.
  static constexpr Duration kRetryInterval = std::chrono::milliseconds(500);

  /// `first` is what the server started with. With `watches`, a reload also restarts the rooms of
  /// each mode that changed. Everything taken by reference must outlive it.
  GameReloader(SettingsSources sources, const GameFiles& first, bool watches, GameServer& server,
               ObstacleCache& levels, ServerCounters& counters);

  /// Gives the problem, if there is one.
  std::optional<std::string> reload();

  /// With `watches`, call it every FileWatch::kPollInterval.
  void reload_if_saved();

 private:
  [[nodiscard]] std::vector<std::string> changed_modes(const GameFiles& files) const;
  void take_up(const GameFiles& files, bool says_if_unchanged);
  void remember(const GameFiles& files);
  void note_problem(const std::string& problem, bool repeats);

  SettingsSources sources_;
  Settings running_;
  bool watches_;
  GameServer& server_;
  ObstacleCache& levels_;
  ServerCounters& counters_;

  std::map<std::string, std::size_t> revisions_;
  std::vector<LoadedMeshes> meshes_;
  std::vector<std::string> needing_restart_;
  FileWatch watch_;
  std::optional<std::string> problem_;
  std::set<std::string> logged_problems_;  ///< Since a file was last saved.
  Time retry_at_;
};

}  // namespace homing
