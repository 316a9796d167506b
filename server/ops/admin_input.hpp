#pragma once

// What a caller of the admin port has written: its credential, names in its path, and its body.
// Those that can fail throw BadAdminInput.

#include <stdexcept>
#include <string>
#include <string_view>

#include "homing/ids.hpp"

namespace homing {

struct BadAdminInput : std::runtime_error {
  BadAdminInput(const char* error_code, const std::string& message)
      : std::runtime_error(message), code(error_code) {}

  const char* code;
};

/// Whether an Authorization header carries `token`. Its time does not depend on how near it comes.
bool bears_token(std::string_view authorization, std::string_view token);

/// Between a name and one segment of a path.
std::string percent_encode(std::string_view name);
std::string percent_decode(std::string_view segment);

ShipId parse_ship_id(std::string_view segment);

struct RoomRequest {
  std::string name;
  std::string mode;  ///< Empty for the default one.
};

/// The body of POST /rooms. It is read as JSON whatever type it claims, since `curl -d` says
/// "form".
RoomRequest parse_room_request(std::string_view body);

}  // namespace homing
