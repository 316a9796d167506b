#pragma once

// Join tokens are JSON Web Tokens, signed with HS256.

#include <chrono>
#include <string>
#include <string_view>
#include <variant>

namespace homing {

/// Tokens expire by the calendar, which the game's own clock knows nothing about.
using WallTime = std::chrono::system_clock::time_point;

struct Claims {
  std::string name;       ///< `sub`.
  std::string room;       ///< Empty allows any room.
  std::string team;       ///< Empty allows any team.
  bool spectate = false;  ///< The holder watches and cannot play. Without it, the reverse.
};

struct BadToken {
  std::string why;  ///< For the holder to read. It never quotes the token.
};

/// The claims must be UTF-8. An `audience` that is not empty becomes `aud`.
std::string make_token(const Claims& claims, WallTime expires, std::string_view secret,
                       std::string_view audience = {});

/// With an `audience`, the token's `aud` must be that, or a list that holds it.
std::variant<Claims, BadToken> read_token(std::string_view token, std::string_view secret,
                                          WallTime now, std::string_view audience = {});

}  // namespace homing
