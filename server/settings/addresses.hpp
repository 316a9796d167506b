#pragma once

// IP addresses as people and proxies write them.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace homing {

/// IPv4 is mapped into IPv6.
using IpAddress = std::array<std::uint8_t, 16>;

/// "192.0.2.1" or "2001:db8::1".
std::optional<IpAddress> parse_ip_address(std::string_view text);

bool is_loopback(const IpAddress& address);

struct AddressRange {
  /// An address, or one with the length of a prefix, as in "10.0.0.0/8".
  static std::optional<AddressRange> parse(std::string_view text);

  [[nodiscard]] bool holds(const IpAddress& address) const;

  IpAddress base{};
  unsigned prefix_bits = 0;
};

}  // namespace homing
