#pragma once

// Plain blocking IPv4 sockets on loopback. Each throws if the system refuses.

#include <netinet/in.h>

#include <string>

#include "net/descriptor.hpp"

namespace homing::test {

constexpr const char* kLoopback = "127.0.0.1";

sockaddr_in loopback_address(int port, const char* host = kLoopback);

/// `type` is SOCK_STREAM or SOCK_DGRAM. Reads give up after kPatience.
Descriptor bind_socket(int type, int port = 0, const char* host = kLoopback);
Descriptor connect_socket(int type, int port, const char* host = kLoopback,
                          const char* from = kLoopback);

int local_port(const Descriptor& socket);

/// Everything until the peer closes.
std::string read_to_end(const Descriptor& socket);

struct HttpReply {
  int status = 0;
  std::string body;
};

HttpReply http_get(int port, const std::string& path);

}  // namespace homing::test
