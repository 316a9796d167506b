#pragma once

// The kinds of room that a server can open. Threads share them, so none ever changes: a reload
// makes a new catalogue, and a room keeps the one that it was started from.

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "arena/match.hpp"
#include "homing/server.hpp"
#include "motion/obstacle_cache.hpp"
#include "settings/settings.hpp"

namespace homing {

/// It is open from the start, on the first worker, and opens again after it closes.
constexpr std::string_view kDefaultRoomName = "default";

struct Mode {
  /// Indexes the level, which can take longer than a tick.
  Mode(const Settings& settings, ObstacleCache& levels);

  [[nodiscard]] const std::string& name() const { return game->mode; }

  /// 0 if it has no team of that name.
  [[nodiscard]] TeamIndex team_named(std::string_view team) const;

  std::shared_ptr<const GameSettings> game;
  Obstacles obstacles;
  int players_per_room;
  float view_radius;
  float linger_seconds;

  RulesFactory make_rules;                  ///< Empty is HostOptions::make_rules.
  std::function<Playback()> make_playback;  ///< With it, every client is a spectator.

  /// Differs between two readings of a mode if its settings or its script do.
  std::size_t revision = 0;
};

class Modes {
 public:
  /// The first is the default one.
  explicit Modes(std::vector<Mode> modes);

  /// Null if there is none. An empty name is the default mode.
  [[nodiscard]] std::shared_ptr<const Mode> find(std::string_view name) const;

  [[nodiscard]] const std::vector<std::shared_ptr<const Mode>>& all() const { return modes_; }

  /// For a person to read, with commas between them.
  [[nodiscard]] std::string names() const;

 private:
  std::vector<std::shared_ptr<const Mode>> modes_;
};

/// A catalogue of one mode, without a script.
std::shared_ptr<const Modes> only_mode(const Settings& settings, ObstacleCache& levels);

}  // namespace homing
