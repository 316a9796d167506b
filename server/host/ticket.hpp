#pragma once

#include <cstdint>
#include <string>

#include "homing/ids.hpp"
#include "homing/value.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// Names one TLS stream. Never reused.
enum class ConnectionId : std::uint64_t { none = 0 };

/// The lobby's word to a worker that a client may come in, or come back.
struct Ticket {
  enum class Kind : std::uint8_t {
    join,
    resume,     ///< The same client carries on, with all that it has not acknowledged.
    take_over,  ///< A new client gets the session's ship, or a new ship if the session has ended.
  };

  ConnectionId connection = ConnectionId::none;
  Credentials credentials;  ///< A resumed session keeps its id and resume key, with new UDP keys.
  Kind kind = Kind::join;
  std::string room;
  std::string name;
  std::string team;  ///< By name, since the room's mode may change before the ticket arrives.
  bool spectator = false;
  VersionRange versions;  ///< From the Hello, as is `known_room`.
  std::uint64_t known_room = 0;
  std::string mode;  ///< To open the room in, if it is not open. Empty is the default one.
  Value claims = ValueTable{};
  std::string ship_class{};  ///< By name, like `team`.
};

}  // namespace homing
