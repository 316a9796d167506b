#pragma once

#include <cstdint>
#include <string>

#include "homing/ids.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// Names one TLS stream. Never reused.
enum class ConnectionId : std::uint64_t { none = 0 };

/// The lobby's word to a worker that a client may come in, or come back.
struct Ticket {
  ConnectionId connection = ConnectionId::none;
  Credentials credentials;  ///< A resumed session keeps its id and resume key, with new UDP keys.
  bool resumes = false;
  std::string room;
  std::string name;
  TeamIndex team = 0;
  bool spectator = false;
  bool compact = false;  ///< Asked for, and with our motion version.
};

}  // namespace homing
