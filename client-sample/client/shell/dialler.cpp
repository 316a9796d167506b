#include "client/shell/dialler.hpp"

#include <list>
#include <system_error>
#include <thread>
#include <vector>

namespace homing {
namespace {

using Tcp = asio::ip::tcp;

/// How long an address has to itself before the next is tried beside it, as in RFC 8305.
constexpr auto kHeadStart = std::chrono::milliseconds(250);

struct Lookup {
  std::vector<Tcp::endpoint> endpoints;
  std::string failure;
};

Lookup look_up_blocking(const ServerAddress& server) {
  asio::io_context io;
  asio::error_code error;
  Lookup lookup;
  for (const auto& entry : Tcp::resolver(io).resolve(server.host, std::to_string(server.port),
                                                     Tcp::resolver::numeric_service, error)) {
    lookup.endpoints.push_back(entry.endpoint());
  }
  lookup.failure = "the name was not found (" + error.message() + ")";
  return lookup;
}

/// A lookup cannot be cancelled, and Asio's own resolver thread is joined when the io_context is
/// destroyed. That would freeze a game which quits while DNS is down, so this thread is detached.
void look_up(EventLoop& loop, const ServerAddress& server,
             const std::function<void(const Lookup&)>& done) {
  const auto answer = [mailbox = loop.mailbox(), done](const Lookup& lookup) {
    mailbox->post([done, lookup] { done(lookup); });
  };

  asio::error_code not_numeric;
  const asio::ip::address address = asio::ip::make_address(server.host, not_numeric);
  if (!not_numeric) {
    answer({.endpoints = {Tcp::endpoint(address, server.port)}});
    return;
  }
  try {
    std::thread([server, answer] { answer(look_up_blocking(server)); }).detach();
  } catch (const std::system_error& error) {
    answer({.failure = error.what()});
  }
}

}  // namespace

/// Asio's handlers hold it weakly, so they find nothing once the Dialler is gone.
class Dialler::Race : public std::enable_shared_from_this<Race> {
 public:
  Race(EventLoop& loop, Handlers handlers)
      : io_(loop.io()),
        handlers_(std::move(handlers)),
        head_start_(loop, [this](Time) { dial_next(); }) {}

  void start(const Lookup& lookup) {
    endpoints_ = lookup.endpoints;
    if (endpoints_.empty()) {
      handlers_.failed(lookup.failure);
    } else {
      dial_next();
    }
  }

 private:
  void dial_next() {
    const Tcp::endpoint endpoint = endpoints_[sockets_.size()];
    Tcp::socket& socket = sockets_.emplace_back(io_);
    head_start_.set(has_more() ? Time::clock::now() + kHeadStart : Time::max());
    socket.async_connect(endpoint,
                         [weak = weak_from_this(), &socket, endpoint](asio::error_code error) {
                           if (const auto self = weak.lock()) {
                             self->settle(socket, endpoint, error);
                           }
                         });
  }

  void settle(Tcp::socket& socket, const Tcp::endpoint& endpoint, asio::error_code error) {
    if (won_) {
      return;
    }
    if (!error) {
      won_ = true;
      head_start_.set(Time::max());
      handlers_.connected(std::move(socket), endpoint);
    } else if (++failures_ == endpoints_.size()) {
      handlers_.failed(error.message());
    } else if (has_more()) {
      dial_next();
    }
  }

  [[nodiscard]] bool has_more() const { return sockets_.size() < endpoints_.size(); }

  asio::io_context& io_;
  Handlers handlers_;
  EventLoop::Alarm head_start_;
  std::vector<Tcp::endpoint> endpoints_;
  std::list<Tcp::socket> sockets_;
  std::size_t failures_ = 0;
  bool won_ = false;
};

Dialler::Dialler(EventLoop& loop, const ServerAddress& server, Handlers handlers)
    : race_(std::make_shared<Race>(loop, std::move(handlers))) {
  look_up(loop, server, [weak = std::weak_ptr(race_)](const Lookup& lookup) {
    if (const auto race = weak.lock()) {
      race->start(lookup);
    }
  });
}

}  // namespace homing
