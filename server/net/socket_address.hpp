#pragma once

#include <netinet/in.h>

#include <optional>
#include <string>

#include "host/host_output.hpp"

namespace homing {

/// An address and port of either IP version, as the system's calls take them.
union SocketAddress {
  sockaddr_in6 v6{};
  sockaddr_in v4;
  sockaddr any;

  /// With `ipv6` false, the address must be a mapped IPv4 one.
  static SocketAddress of(bool ipv6, const IpAddress& address, int port, std::uint32_t scope = 0);

  /// Takes a numeric address, never a name.
  static std::optional<SocketAddress> parse(const std::string& address, int port);

  [[nodiscard]] bool is_ipv6() const { return any.sa_family == AF_INET6; }
  [[nodiscard]] socklen_t size() const { return is_ipv6() ? sizeof v6 : sizeof v4; }
  [[nodiscard]] IpAddress address() const;
  [[nodiscard]] std::uint16_t port() const { return ntohs(is_ipv6() ? v6.sin6_port : v4.sin_port); }
  [[nodiscard]] std::uint32_t scope() const { return is_ipv6() ? v6.sin6_scope_id : 0; }

  /// 0.0.0.0 or ::, which stand for every address of the machine.
  [[nodiscard]] bool is_wildcard() const;

  /// "192.0.2.1" or "[2001:db8::1]".
  [[nodiscard]] std::string host() const;

  /// "192.0.2.1:7777" or "[2001:db8::1]:7777".
  [[nodiscard]] std::string text() const;
};

IpAddress to_ip_address(in_addr address);
IpAddress to_ip_address(const in6_addr& address);
in_addr to_in_addr(const IpAddress& address);
in6_addr to_in6_addr(const IpAddress& address);

}  // namespace homing
