#pragma once

#include <string>

#include "arena/game_settings.hpp"

namespace homing {

struct Limits {
  int clients = 4096;
  int players_per_room = 64;
  int rooms = 256;
  int bytes_per_second = 256000;  ///< Sent to each client; 0 is unlimited.
  int messages_per_second = 200;  ///< Taken from each client.
};

struct SessionSettings {
  float timeout_seconds = 5;  ///< A client that is silent for this long has dropped.
  float resume_seconds = 30;  ///< How long a dropped client's ship waits for it.
};

struct Settings {
  GameSettings game;
  Limits limits;
  SessionSettings session;
  float view_radius = 0;  ///< 0 is the whole room.
};

}  // namespace homing
