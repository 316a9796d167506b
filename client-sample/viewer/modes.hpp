#pragma once

// The two things that homing-client can do. Each runs until the player stops it, the duration is
// over or the connection ends, and throws std::runtime_error for any other failure.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "homing/client.hpp"

namespace homing::viewer {

struct ViewerOptions {
  ClientOptions client;
  std::optional<double> duration_seconds;  ///< From joining.
  std::string screenshot;
  std::int64_t print_every = 1;
  std::vector<GameMessage> messages;  ///< To send on joining.
};

void play_in_window(Client& client, const ViewerOptions& options);
void print_worlds(Client& client, const ViewerOptions& options);

}  // namespace homing::viewer
