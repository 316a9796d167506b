#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "recording/chunk_file.hpp"
#include "recording/recorder.hpp"
#include "recording/replay.hpp"

namespace homing {

/// Two teams of drones, with every law, among obstacles.
inline GameSettings busy_game() {
  GameSettings game;
  game.room.level = {.size = 30, .spheres = {{{4, 0, 4}, 3}}, .boxes = {{{-6, 0, 0}, {1, 12, 9}}}};
  game.room.teams = {"red", "blue"};
  game.room.score_limit = 2;
  game.room.weapons = {
      {.name = "seeker", .lifetime = 4, .damage = 40, .lock_angle = 180},
      {.name = "dart", .law = Law::lead, .speed = 14, .on_target_lost = OnTargetLost::retarget},
      {.name = "swarm",
       .law = Law::proportional,
       .lifetime = 3,
       .on_target_lost = OnTargetLost::detonate,
       .break_orbit = true,
       .acceleration = 8,
       .salvo = 3,
       .spread = 30,
       .blast_radius = 2}};
  game.respawn_seconds = 1;
  game.drones = {{.count = 2, .fire_rate = 1, .weapon = "dart", .team = "red"},
                 {.count = 2, .fire_rate = 0.5F, .weapon = "swarm", .team = "blue"}};
  return game;
}

/// One tick in which a player may join, steer, fire or leave.
inline const TickReport& play_busy_tick(Match& match, ShipId& player) {
  const std::int64_t tick = count(match.arena().tick());
  if (tick % 500 == 10) {
    player = match.join("パイロット \"one\"", 0);
  } else if (tick % 500 == 490) {
    match.leave(player);
  } else if (tick % 40 == 0) {
    match.steer(player, {static_cast<std::int8_t>(tick % 100), 60, 0, 255});
    match.fire({.ship = player,
                .shot = ShotId{static_cast<std::uint64_t>(tick)},
                .aim = {0, 1, 1},
                .target = ShipId{static_cast<std::uint32_t>(1 + tick / 40 % 5)},
                .seen = Tick{tick}});
  }
  return match.step();
}

struct ReplayOutcome {
  int code;
  std::string out;
  std::string log;
};

inline ReplayOutcome replay_bytes(const std::string& bytes, const ReplayOptions& options = {}) {
  std::istringstream file(bytes);
  std::ostringstream out;
  std::ostringstream log;
  const int code = replay(file, options, out, log);
  return {code, out.str(), log.str()};
}

inline std::string bytes_in(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos ? testing::AssertionSuccess()
                                              : testing::AssertionFailure()
                                                    << "no '" << part << "' in:\n"
                                                    << text;
}

class RecordingFolder : public testing::Test {
 protected:
  RecordingFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "homing-recording-XXXXXX";
    folder = mkdtemp(pattern.data());
    settings.directory = folder;
  }
  ~RecordingFolder() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    return {std::filesystem::directory_iterator(folder), {}};
  }

  /// Records `ticks` of `game` from start to end, and returns the file's bytes.
  std::string record(const GameSettings& game, int ticks) {
    {
      Recorder recorder(settings, failures);
      const auto observer = recorder.observe("default");
      Match match(game);
      ShipId player = ShipId::none;
      for (int tick = 0; tick < ticks; ++tick) {
        observer->after_step(match, play_busy_tick(match, player));
      }
    }
    return bytes_in(files().at(0));
  }

  std::filesystem::path folder;
  RecordSettings settings;
  std::atomic<std::uint64_t> failures = 0;
};

}  // namespace homing
