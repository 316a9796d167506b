#include "host/modes.hpp"

#include <algorithm>
#include <cassert>

namespace homing {

Mode::Mode(const Settings& settings, ObstacleCache& levels)
    : game(std::make_shared<GameSettings>(settings.game)),
      obstacles(levels.index_of(game->room.level)),
      players_per_room(settings.limits.players_per_room),
      view_radius(settings.view_radius),
      linger_seconds(settings.rules.linger_seconds) {}

TeamIndex Mode::team_named(std::string_view team) const {
  const std::vector<std::string>& teams = game->room.teams;
  const auto found = std::ranges::find(teams, team);
  return found != teams.end() ? static_cast<TeamIndex>(found - teams.begin() + 1) : 0;
}

Modes::Modes(std::vector<Mode> modes) {
  assert(!modes.empty());
  for (Mode& mode : modes) {
    modes_.push_back(std::make_shared<Mode>(std::move(mode)));
  }
}

std::shared_ptr<const Mode> Modes::find(std::string_view name) const {
  const auto found = name.empty() ? modes_.begin() : std::ranges::find(modes_, name, &Mode::name);
  return found != modes_.end() ? *found : nullptr;
}

std::string Modes::names() const {
  std::string names;
  for (const auto& mode : modes_) {
    names += (names.empty() ? "" : ", ") + mode->name();
  }
  return names;
}

std::shared_ptr<const Modes> only_mode(const Settings& settings, ObstacleCache& levels) {
  return std::make_shared<Modes>(std::vector{Mode(settings, levels)});
}

}  // namespace homing
