#pragma once

#include "client/shell/event_loop.hpp"
//
#include <asio/ip/udp.hpp>
#include <functional>
#include <memory>

#include "wire/bytes.hpp"

namespace homing {

/// UDP to one server. It never reports a failure: to the protocol that is one more lost datagram.
///
/// The socket is connected, which spares a route lookup for each datagram but ties it to one local
/// address. So when sending fails it is replaced, and the new one takes the address of the day.
class DatagramSocket {
 public:
  /// Datagrams that arrived together are handed over together.
  using Receiver = std::function<void(std::span<const Bytes>)>;

  /// `received` is called from the loop, and may destroy the socket.
  DatagramSocket(EventLoop& loop, asio::ip::udp::endpoint server, Receiver received);
  ~DatagramSocket();
  DatagramSocket(const DatagramSocket&) = delete;
  DatagramSocket& operator=(const DatagramSocket&) = delete;

  void send(Bytes datagram);

 private:
  struct Open;

  static void receive(std::shared_ptr<Open> open);
  bool reopen();

  EventLoop& loop_;
  asio::ip::udp::endpoint server_;
  Receiver received_;
  std::shared_ptr<Open> open_;
  Time next_reopen_{};
};

}  // namespace homing
