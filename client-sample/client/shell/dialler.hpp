#pragma once

#include "client/shell/event_loop.hpp"
//
#include <asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <string>

#include "client/shell/server_address.hpp"

namespace homing {

/// Looks a server up and connects to the first of its addresses that answers, without blocking.
/// Destroying it abandons the attempt.
class Dialler {
 public:
  /// One of them is called once, from the loop, and may destroy the Dialler.
  struct Handlers {
    std::function<void(asio::ip::tcp::socket, const asio::ip::tcp::endpoint&)> connected;
    std::function<void(const std::string& cause)> failed;
  };

  Dialler(EventLoop& loop, const ServerAddress& server, Handlers handlers);

 private:
  class Race;
  std::shared_ptr<Race> race_;
};

}  // namespace homing
