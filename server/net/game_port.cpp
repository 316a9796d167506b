#include "net/game_port.hpp"

#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include <system_error>

namespace homing {
namespace {

/// The kernel doubles it. The default holds about 256 inputs, which a full server gets in 4 ms.
constexpr int kSocketBufferBytes = 4 << 20;

constexpr int kFreePortAttempts = 20;

bool set_socket_option(const Descriptor& socket, int level, int option, int value) {
  return setsockopt(socket.get(), level, option, &value, sizeof value) == 0;
}

void require_socket_call(bool succeeded, const SocketAddress& address, int type) {
  if (!succeeded) {
    const int error = errno;
    throw std::system_error(
        error, std::generic_category(),
        "cannot listen on " + address.text() + (type == SOCK_STREAM ? " (TCP)" : " (UDP)"));
  }
}

Descriptor bound_socket(const SocketAddress& address, int type) {
  Descriptor socket(::socket(address.any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  require_socket_call(socket.valid(), address, type);
  if (address.is_ipv6()) {
    set_socket_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  }

  // It lets a restart reuse the port at once. For UDP it would let two servers share one.
  if (type == SOCK_STREAM) {
    set_socket_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  }
  require_socket_call(::bind(socket.get(), &address.any, address.size()) == 0, address, type);
  return socket;
}

/// The forcing options pass the system's maximum, and need a privilege that we may not have.
int enlarge_buffers(const Descriptor& socket) {
  if (!set_socket_option(socket, SOL_SOCKET, SO_RCVBUFFORCE, kSocketBufferBytes)) {
    set_socket_option(socket, SOL_SOCKET, SO_RCVBUF, kSocketBufferBytes);
  }
  if (!set_socket_option(socket, SOL_SOCKET, SO_SNDBUFFORCE, kSocketBufferBytes)) {
    set_socket_option(socket, SOL_SOCKET, SO_SNDBUF, kSocketBufferBytes);
  }
  int granted = 0;
  socklen_t size = sizeof granted;
  getsockopt(socket.get(), SOL_SOCKET, SO_RCVBUF, &granted, &size);
  return granted;
}

GamePort open_both_sockets(const SocketAddress& address) {
  GamePort port{.listener = bound_socket(address, SOCK_STREAM)};
  socklen_t size = sizeof port.address;
  require_socket_call(getsockname(port.listener.get(), &port.address.any, &size) == 0 &&
                          ::listen(port.listener.get(), SOMAXCONN) == 0,
                      address, SOCK_STREAM);

  port.datagrams = bound_socket(port.address, SOCK_DGRAM);
  port.receive_buffer_bytes = enlarge_buffers(port.datagrams);

  // With several addresses, each datagram must say which was dialled, for the reply to leave from.
  if (address.is_wildcard()) {
    require_socket_call(address.is_ipv6()
                            ? set_socket_option(port.datagrams, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1)
                            : set_socket_option(port.datagrams, IPPROTO_IP, IP_PKTINFO, 1),
                        address, SOCK_DGRAM);
  }
  return port;
}

}  // namespace

GamePort open_game_port(const std::string& bind_address, int port) {
  std::optional<SocketAddress> address = SocketAddress::parse(bind_address, port);
  if (!address) {
    throw std::system_error(std::make_error_code(std::errc::invalid_argument),
                            "cannot listen on " + bind_address);
  }

  for (int attempt = 1;; ++attempt) {
    try {
      return open_both_sockets(*address);
    } catch (const std::system_error& error) {
      const bool lacks_ipv6 = error.code() == std::errc::address_family_not_supported ||
                              error.code() == std::errc::address_not_available;
      if (lacks_ipv6 && address->is_ipv6() && address->is_wildcard()) {
        spdlog::warn("this machine has no IPv6, so the game is served on IPv4 alone");
        address = SocketAddress::parse("0.0.0.0", port);
      } else if (port != 0 || error.code() != std::errc::address_in_use ||
                 attempt >= kFreePortAttempts) {
        throw;
      }
    }
  }
}

}  // namespace homing
