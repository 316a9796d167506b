#pragma once

#include <netinet/in.h>

#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "net/descriptor.hpp"

namespace homing::test {

/// Stands between one client and a server, as a NAT or a port mapping does, on a thread of its own.
class Relay {
 public:
  explicit Relay(int server_port);

  /// For the client to dial. Its port is not the server's.
  [[nodiscard]] std::string address() const;

  /// Longer datagrams are dropped, both ways. 0 drops all.
  void limit_datagrams(std::size_t max_bytes);

  /// Datagrams reach the server from a new port of `host` from now on, and the old one is closed.
  void move_source(const char* host);

  /// Closes the client's side of its stream, and leaves the server's side open.
  void cut_stream();

  /// How many datagrams have been passed to the client.
  std::size_t delivered();

 private:
  void pass_everything();
  void pass_datagrams();

  int server_port_;
  std::mutex mutex_;
  Descriptor listener_;
  Descriptor outer_datagrams_;
  Descriptor inner_datagrams_;
  Descriptor outer_stream_;
  Descriptor inner_stream_;
  std::vector<Descriptor> abandoned_;
  sockaddr_in client_{};
  std::size_t max_bytes_ = 65536;
  std::size_t delivered_ = 0;
  std::jthread thread_;
};

}  // namespace homing::test
