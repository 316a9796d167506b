#pragma once

#include <utility>  // Asio 1.22 uses std::exchange without including this.
//
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <functional>

#include "net/game_port.hpp"
#include "net/log_throttle.hpp"
#include "ops/monitor.hpp"

namespace homing {

/// Accepts TCP connections, one in each turn of the event loop so that play goes on in a rush.
class Listener {
 public:
  using Accepted = std::function<void(asio::ip::tcp::socket, const SocketAddress& peer)>;

  /// Takes over the port's listening socket.
  Listener(asio::io_context& io, GamePort& port, ServerCounters& counters, Accepted accepted);

 private:
  void accept_next();
  void pause(const asio::error_code& error);

  asio::ip::tcp::acceptor acceptor_;
  asio::steady_timer timer_;
  ServerCounters& counters_;
  Accepted accepted_;
  asio::ip::tcp::endpoint peer_;
  LogThrottle error_log_;
};

}  // namespace homing
