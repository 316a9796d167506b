#include "net/listener.hpp"

#include <cstring>

namespace homing {
namespace {

constexpr Duration kAcceptPause = std::chrono::milliseconds(100);

}  // namespace

Listener::Listener(asio::io_context& io, GamePort& port, ServerCounters& counters,
                   Accepted accepted)
    : acceptor_(io, port.address.is_ipv6() ? asio::ip::tcp::v6() : asio::ip::tcp::v4(),
                port.listener.release()),
      timer_(io),
      counters_(counters),
      accepted_(std::move(accepted)) {
  accept_next();
}

void Listener::accept_next() {
  acceptor_.async_accept(peer_, [this](asio::error_code error, asio::ip::tcp::socket socket) {
    if (error) {
      pause(error);
      return;
    }
    SocketAddress peer;
    std::memcpy(&peer.v6, peer_.data(), peer_.size());
    ++counters_.connections;
    accepted_(std::move(socket), peer);
    accept_next();
  });
}

/// Without descriptors the connection stays in the backlog, so trying again at once would spin.
void Listener::pause(const asio::error_code& error) {
  ++counters_.accept_errors;
  error_log_.warn([&] { return "cannot accept a connection: " + error.message(); });
  timer_.expires_after(kAcceptPause);
  timer_.async_wait([this](asio::error_code) { accept_next(); });
}

}  // namespace homing
