#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "host/modes.hpp"
#include "lobby/token.hpp"
#include "settings/settings.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// Who is joining, and where, once the token and the names have been checked.
struct Applicant {
  std::string name;
  std::string room;
  std::string mode;  ///< Empty takes the room as it is. Neither it nor the team need exist.
  std::string team;
  bool spectator = false;
  std::string subject;  ///< The token's `sub`. Empty without one: a mere name proves nothing.
  bool team_is_fixed = false;  ///< By the token.
  Value claims = ValueTable{};
  std::string ship_class{};  ///< Empty is the first. It need not exist.
};

/// Where those meet who name a mode and no room.
std::string default_room_of(std::string_view mode);

/// Where the server has a secret, the token's claims decide. Without one a token is ignored.
std::variant<Applicant, Goodbye> identify(Hello hello, const Settings& settings, const Modes& modes,
                                          WallTime now);

}  // namespace homing
