#include "program/game_reloader.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "net/router.hpp"
#include "ops/log.hpp"

namespace homing {

GameReloader::GameReloader(SettingsSources sources, const GameFiles& first, bool watches,
                           GameServer& server, ObstacleCache& levels, ServerCounters& counters)
    : sources_(std::move(sources)),
      running_(first.settings()),
      watches_(watches),
      server_(server),
      levels_(levels),
      counters_(counters) {
  remember(first);
}

std::optional<std::string> GameReloader::reload() {
  try {
    take_up(read_game_files(sources_, &running_, meshes_), true);
  } catch (const std::exception& error) {
    note_problem(error.what(), true);
  }
  return problem_;
}

void GameReloader::reload_if_saved() {
  const bool was_saved = watch_.poll();
  if (!was_saved && (!problem_ || watch_.is_settling() || Time::clock::now() < retry_at_)) {
    return;
  }
  if (was_saved) {
    std::erase_if(logged_problems_, [this](const std::string& old) { return old != problem_; });
  }
  if (const std::optional<std::filesystem::path> file = watch_.emptied_file()) {
    note_problem(file->string() + " is empty, as if half written", false);
    return;
  }

  // If a file changes while they are read, the next poll sees it.
  try {
    const GameFiles files = read_game_files(sources_, &running_, meshes_);
    if (watch_.is_still()) {
      take_up(files, problem_.has_value());
    }
  } catch (const std::exception& error) {
    if (watch_.is_still()) {
      note_problem(error.what(), false);
    }
  }
}

void GameReloader::note_problem(const std::string& problem, bool repeats) {
  // A script that runs out of time may be stopped at another line in each retry.
  constexpr std::size_t kMaxLoggedProblems = 8;
  const bool is_new =
      logged_problems_.size() < kMaxLoggedProblems && logged_problems_.insert(problem).second;
  if (repeats || is_new) {
    ++counters_.reload_failures;
    spdlog::error("{}. The game in use stays", problem);
  }
  problem_ = problem;
  retry_at_ = Time::clock::now() + kRetryInterval;
}

std::vector<std::string> GameReloader::changed_modes(const GameFiles& files) const {
  std::map<std::string, std::size_t> unseen = revisions_;
  std::vector<std::string> changes;
  for (const ModeFiles& mode : files.modes) {
    const std::string& name = mode.settings.game.mode;
    const auto old = unseen.extract(name);
    if (!old || old.mapped() != mode.revision) {
      changes.push_back(quote_for_log(name) + (old ? " changed" : " is new"));
    }
  }
  for (const auto& [name, revision] : unseen) {
    changes.push_back(quote_for_log(name) + " is gone");
  }
  return changes;
}

void GameReloader::take_up(const GameFiles& files, bool says_if_unchanged) {
  if (const std::vector<std::string> changes = changed_modes(files); !changes.empty()) {
    server_.post([modes = make_modes(files, levels_, counters_),
                  restarts = watches_](Router& router) { router.use_modes(modes, restarts); });
    spdlog::info("reloaded the game: mode {}", fmt::join(changes, ", "));
  } else if (says_if_unchanged) {
    spdlog::info("read the game's files again, and no mode has changed");
  }

  const std::vector<std::string> keys = server_wide_differences(running_, files.settings());
  if (!keys.empty() && (says_if_unchanged || keys != needing_restart_)) {
    spdlog::warn("changes to these take a restart of the server: {}", fmt::join(keys, ", "));
  }
  needing_restart_ = keys;
  problem_.reset();
  logged_problems_.clear();
  remember(files);
}

void GameReloader::remember(const GameFiles& files) {
  revisions_.clear();
  for (const ModeFiles& mode : files.modes) {
    revisions_[mode.settings.game.mode] = mode.revision;
  }
  meshes_ = files.meshes;
  watch_.watch(files.paths);
}

}  // namespace homing
