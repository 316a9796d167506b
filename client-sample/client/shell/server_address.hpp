#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace homing {

struct ServerAddress {
  std::string host;  ///< A name or an address, without brackets.
  std::uint16_t port = 7777;
};

/// Reads "HOST:PORT" or "[IPV6]:PORT"; the port may be left out. Throws std::invalid_argument.
ServerAddress parse_server_address(std::string_view text);

std::string to_text(const ServerAddress& address);

}  // namespace homing
