#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "lobby/token.hpp"
#include "program/replay_mode.hpp"
#include "recording/replay.hpp"
#include "settings/load.hpp"

namespace homing {

constexpr int kExitSuccess = 0;
constexpr int kExitFailure = 1;
constexpr int kExitBadUsage = 2;

/// What the server's command line asks for.
struct Invocation {
  enum class Action : std::uint8_t { serve, config, health, token, replay };

  Action action = Action::serve;
  SettingsSources sources;
  bool watches = false;
  std::optional<ServedReplay> served_replay;  ///< In place of a game.

  Claims claims;
  std::int64_t ttl_seconds = 3600;

  ReplayOptions replay;
};

/// Gives an exit code instead when it has printed the help, the version or a mistake.
std::variant<Invocation, int> parse_server_command_line(int argc, char** argv);

}  // namespace homing
