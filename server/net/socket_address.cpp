#include "net/socket_address.hpp"

#include <arpa/inet.h>
#include <netdb.h>

#include <bit>
#include <cstring>

namespace homing {
namespace {

constexpr std::size_t kMappedIpv4Offset = 12;

}  // namespace

IpAddress to_ip_address(in_addr address) {
  IpAddress mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
  std::memcpy(&mapped[kMappedIpv4Offset], &address, sizeof address);
  return mapped;
}

IpAddress to_ip_address(const in6_addr& address) {
  return std::bit_cast<IpAddress>(address);
}

in_addr to_in_addr(const IpAddress& address) {
  in_addr v4{};
  std::memcpy(&v4, &address[kMappedIpv4Offset], sizeof v4);
  return v4;
}

in6_addr to_in6_addr(const IpAddress& address) {
  return std::bit_cast<in6_addr>(address);
}

SocketAddress SocketAddress::of(bool ipv6, const IpAddress& address, int port,
                                std::uint32_t scope) {
  const in_port_t network_port = htons(static_cast<std::uint16_t>(port));
  SocketAddress result;
  if (ipv6) {
    result.v6 = {.sin6_family = AF_INET6,
                 .sin6_port = network_port,
                 .sin6_addr = to_in6_addr(address),
                 .sin6_scope_id = scope};
  } else {
    result.v4 = {.sin_family = AF_INET, .sin_port = network_port, .sin_addr = to_in_addr(address)};
  }
  return result;
}

std::optional<SocketAddress> SocketAddress::parse(const std::string& address, int port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) {
    return std::nullopt;
  }
  SocketAddress result;
  std::memcpy(&result.v6, found->ai_addr, found->ai_addrlen);
  freeaddrinfo(found);
  return result;
}

IpAddress SocketAddress::address() const {
  return is_ipv6() ? to_ip_address(v6.sin6_addr) : to_ip_address(v4.sin_addr);
}

bool SocketAddress::is_wildcard() const {
  return address() == IpAddress{} || address() == to_ip_address(in_addr{});
}

std::string SocketAddress::host() const {
  const in_addr short_form = to_in_addr(address());
  const bool is_ipv4 = address() == to_ip_address(short_form);

  std::array<char, INET6_ADDRSTRLEN> digits{};
  inet_ntop(is_ipv4 ? AF_INET : AF_INET6,
            is_ipv4 ? static_cast<const void*>(&short_form) : &v6.sin6_addr, digits.data(),
            digits.size());
  const std::string bare = digits.data();
  return is_ipv4 ? bare : "[" + bare + "]";
}

std::string SocketAddress::text() const {
  return host() + ":" + std::to_string(port());
}

}  // namespace homing
