#pragma once

// Join tokens are JSON Web Tokens, signed with HS256.

#include <chrono>
#include <string>
#include <string_view>
#include <variant>

#include "homing/value.hpp"

namespace homing {

/// Tokens expire by the calendar, which the game's own clock knows nothing about.
using WallTime = std::chrono::system_clock::time_point;

/// A claim with lists or objects deeper than this does not reach the rules.
constexpr int kMaxClaimDepth = 16;

struct Claims {
  std::string name;        ///< `sub`.
  std::string room;        ///< Empty allows any room.
  std::string team;        ///< Empty allows any team.
  bool spectate = false;   ///< The holder watches and cannot play. Without it, the reverse.
  std::string mode;        ///< Of the room. Empty takes the room as it is.
  std::string shown_name;  ///< `name`. Empty shows `sub`.

  /// A token that is read has all of its claims here, for the rules. One that is made gets these
  /// too, and those above win.
  ValueTable all;
};

struct BadToken {
  std::string why;  ///< For the holder to read. It never quotes the token.
};

/// JSON within kMaxClaimDepth is its value, and anything else is text.
Value claim_from_text(std::string_view text);

/// The claims must be UTF-8. An `audience` that is not empty becomes `aud`.
std::string make_token(const Claims& claims, WallTime expires, std::string_view secret,
                       std::string_view audience = {});

/// With an `audience`, the token's `aud` must be that, or a list that holds it.
std::variant<Claims, BadToken> read_token(std::string_view token, std::string_view secret,
                                          WallTime now, std::string_view audience = {});

}  // namespace homing
