#include "end-to-end/support/sockets.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <system_error>

#include "end-to-end/support/process.hpp"

namespace homing::test {
namespace {

void require_call(bool succeeded, const char* call) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), call);
  }
}

}  // namespace

sockaddr_in loopback_address(int port, const char* host) {
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port))};
  require_call(inet_pton(AF_INET, host, &address.sin_addr) == 1, "inet_pton");
  return address;
}

Descriptor bind_socket(int type, int port, const char* host) {
  Descriptor socket(::socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback_address(port, host);
  const timeval patience{.tv_sec = kPatience.count()};
  setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  require_call(bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
               "bind");
  return socket;
}

Descriptor connect_socket(int type, int port, const char* host, const char* from) {
  Descriptor socket = bind_socket(type, 0, from);
  const sockaddr_in address = loopback_address(port, host);
  require_call(
      connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
      "connect");
  return socket;
}

int local_port(const Descriptor& socket) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  require_call(getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size) == 0,
               "getsockname");
  return ntohs(address.sin_port);
}

std::string read_to_end(const Descriptor& socket) {
  std::string text;
  std::array<char, 4096> piece{};
  for (;;) {
    const ssize_t size = recv(socket.get(), piece.data(), piece.size(), 0);
    if (size == 0 || (size < 0 && errno == ECONNRESET)) {
      return text;
    }
    require_call(size > 0, "recv");
    text.append(piece.data(), size);
  }
}

HttpReply http_get(int port, const std::string& path) {
  const Descriptor socket = connect_socket(SOCK_STREAM, port);
  const std::string request =
      "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
  require_call(send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL) > 0, "send");

  const std::string reply = read_to_end(socket);
  const std::size_t body = reply.find("\r\n\r\n");
  if (body == std::string::npos) {
    return {};
  }
  return {std::stoi(reply.substr(reply.find(' '))), reply.substr(body + 4)};
}

}  // namespace homing::test
