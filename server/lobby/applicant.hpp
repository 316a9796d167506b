#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "lobby/token.hpp"
#include "settings/settings.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// It is open from the start, on the first worker.
constexpr std::string_view kDefaultRoomName = "default";

/// Who is joining, and where, once the token and the names have been checked.
struct Applicant {
  std::string name;
  std::string room;
  TeamIndex team = 0;
  bool spectator = false;
  std::string subject;  ///< The token's `sub`. Empty without one: a mere name proves nothing.
  bool team_is_fixed = false;  ///< By the token.
};

/// Where the server has a secret, the token's claims decide. Without one a token is ignored.
std::variant<Applicant, Goodbye> identify(const Hello& hello, const Settings& settings,
                                          WallTime now);

}  // namespace homing
