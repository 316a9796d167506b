#pragma once

#include <string>

#include "net/descriptor.hpp"
#include "net/socket_address.hpp"

namespace homing {

/// The two non-blocking sockets that share the game's port number.
struct GamePort {
  Descriptor listener;
  Descriptor datagrams;
  SocketAddress address;
  int receive_buffer_bytes = 0;  ///< As granted, which counts the kernel's own overhead.
};

/// Port 0 takes one that is free for both. "::" serves IPv4 too, and falls back to "0.0.0.0" on a
/// machine without IPv6. Throws std::system_error, with words for the operator.
GamePort open_game_port(const std::string& bind_address, int port);

}  // namespace homing
