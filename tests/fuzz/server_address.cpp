// Any text is either refused, or is an address that prints as one which reads back the same.

#include "client/shell/server_address.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  homing::ServerAddress address;
  try {
    address = homing::parse_server_address({reinterpret_cast<const char*>(data), size});
  } catch (const std::invalid_argument&) {
    return 0;
  }

  const homing::ServerAddress again = homing::parse_server_address(to_text(address));
  if (again.host != address.host || again.port != address.port) {
    std::abort();
  }
  return 0;
}
