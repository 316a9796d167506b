#include "ops/http_server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

namespace homing {
namespace {

using asio::ip::tcp;

constexpr std::chrono::milliseconds kHttpAcceptPause{100};

/// The way onto the server's thread. It may outlive the server, and then drops what it is given.
class HttpMailbox {
 public:
  explicit HttpMailbox(asio::io_context& io) : io_(&io) {}

  void post(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    if (io_ != nullptr) {
      asio::post(*io_, std::move(work));
    }
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    io_ = nullptr;
  }

 private:
  std::mutex mutex_;
  asio::io_context* io_;
};

/// One connection. It lives for as long as a read, a write or its answer is pending.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpServer::Handlers& handlers,
           std::shared_ptr<HttpMailbox> mailbox)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        handlers_(handlers),
        mailbox_(std::move(mailbox)) {}

  void start() {
    close_if_caller_is_slow();
    read();
  }

  void close() {
    asio::error_code ignored;
    std::ignore = socket_.close(ignored);
    deadline_.cancel();
  }

  [[nodiscard]] bool awaits_answer() const { return step_ == Step::answering; }

 private:
  enum class Step : std::uint8_t { reading, answering, sending };

  /// What the copies of one Respond share. Other threads hold it, so it never owns the Exchange.
  struct PendingAnswer {
    ~PendingAnswer() {
      mailbox->post([weak = exchange] {
        if (const auto self = weak.lock()) {
          self->refuse({503, "shutting_down", "the server is stopping"});
        }
      });
    }

    void give(HttpResponse response) const {
      mailbox->post([weak = exchange, response = std::move(response)] {
        if (const auto self = weak.lock()) {
          self->send(response);
        }
      });
    }

    std::shared_ptr<HttpMailbox> mailbox;
    std::weak_ptr<Exchange> exchange;
  };

  void close_if_caller_is_slow() {
    deadline_.expires_after(HttpServer::kCallerTime);
    deadline_.async_wait([weak = weak_from_this()](asio::error_code cancelled) {
      const auto self = weak.lock();
      if (self && !cancelled) {
        self->close();
      }
    });
  }

  /// It reads on after answering, until the caller closes: closing with bytes unread would reset
  /// the connection, and could lose the answer.
  void read() {
    socket_.async_read_some(asio::buffer(piece_),
                            [self = shared_from_this()](asio::error_code error, std::size_t size) {
                              if (!error) {
                                self->take({self->piece_.data(), size});
                                self->read();
                              }
                            });
  }

  void take(std::string_view bytes) {
    if (step_ != Step::reading) {
      return;
    }
    switch (reader_.feed(bytes)) {
      case HttpRequestReader::Progress::partial:
        return;
      case HttpRequestReader::Progress::expects_continue:
        return invite_body();
      case HttpRequestReader::Progress::whole:
        return answer(reader_.take());
      case HttpRequestReader::Progress::malformed:
        return refuse({400, "bad_request", "this is not an HTTP/1 request"});
      case HttpRequestReader::Progress::too_large:
        return refuse(
            {413, "too_large",
             fmt::format("a request may be at most {} bytes long", kMaxHttpRequestBytes)});
    }
  }

  /// These are the first bytes in the socket's buffer, so writing them does not wait.
  void invite_body() {
    asio::error_code ignored;
    asio::write(socket_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), ignored);
  }

  void answer(HttpRequest request) {
    asio::error_code ignored;
    request.caller = socket_.remote_endpoint(ignored).address().to_string();
    wants_body_ = request.method != "HEAD";
    step_ = Step::answering;

    // This wait keeps the exchange alive, for a caller that has closed only its sending half.
    deadline_.expires_after(handlers_.answer_time);
    deadline_.async_wait([self = shared_from_this()](asio::error_code cancelled) {
      if (!cancelled) {
        self->refuse({503, "timed_out", "the server took too long, and may yet do what was asked"});
      }
    });

    const auto pending = std::make_shared<PendingAnswer>();
    pending->mailbox = mailbox_;
    pending->exchange = weak_from_this();
    try {
      handlers_.answer(request,
                       [pending](HttpResponse response) { pending->give(std::move(response)); });
    } catch (const std::exception& error) {
      refuse({500, "internal_error", error.what()});
    }
  }

  void refuse(const HttpError& error) {
    if (step_ != Step::sending) {
      send(handlers_.explain(error));
    }
  }

  void send(const HttpResponse& response) {
    if (std::exchange(step_, Step::sending) == Step::sending) {
      return;
    }
    close_if_caller_is_slow();
    answer_ = response_text(response, wants_body_);
    asio::async_write(socket_, asio::buffer(answer_),
                      [self = shared_from_this()](asio::error_code error, std::size_t) {
                        std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, error);
                      });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const HttpServer::Handlers& handlers_;
  std::shared_ptr<HttpMailbox> mailbox_;
  std::array<char, 2048> piece_{};
  HttpRequestReader reader_;
  Step step_ = Step::reading;
  bool wants_body_ = true;
  std::string answer_;
};

tcp::acceptor listen_for_http(asio::io_context& io, const std::string& address, int port) {
  const tcp::endpoint endpoint(asio::ip::make_address(address), static_cast<std::uint16_t>(port));
  try {
    tcp::acceptor acceptor(io, endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    if (endpoint.address().is_v6()) {
      acceptor.set_option(asio::ip::v6_only(false));
    }
    acceptor.bind(endpoint);
    acceptor.listen();
    return acceptor;
  } catch (const std::system_error& error) {
    if (address != "::" || error.code() == asio::error::address_in_use) {
      throw;
    }
    return listen_for_http(io, "0.0.0.0", port);
  }
}

}  // namespace

class HttpServer::Loop {
 public:
  Loop(const std::string& address, int port, Handlers handlers)
      : handlers_(std::move(handlers)),
        acceptor_(listen_for_http(io_, address, port)),
        port_(acceptor_.local_endpoint().port()) {
    accept_next();
    thread_ = std::jthread([this] { io_.run(); });
  }

  /// Answers that have already been given are still sent.
  ~Loop() {
    mailbox_->post([this] { io_.stop(); });
    mailbox_->close();
  }

  [[nodiscard]] int port() const { return port_; }

 private:
  void accept_next() {
    acceptor_.async_accept([this](asio::error_code error, tcp::socket socket) {
      std::erase_if(exchanges_, [](const auto& exchange) { return exchange.expired(); });
      if (error) {
        free_a_descriptor();
        return;
      }
      if (exchanges_.size() == kMaxConnections) {
        close_oldest();
      }
      const auto exchange = std::make_shared<Exchange>(std::move(socket), handlers_, mailbox_);
      exchanges_.push_back(exchange);
      exchange->start();
      accept_next();
    });
  }

  /// Accepting fails for want of descriptors. With none of ours to free, trying at once would spin.
  void free_a_descriptor() {
    // Linux fails before it looks for a caller, so wait for one rather than close ours for nothing.
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](asio::error_code) {
      pause_.expires_after(exchanges_.empty() ? kHttpAcceptPause : std::chrono::milliseconds(0));
      pause_.async_wait([this](asio::error_code) { accept_next(); });
      if (!exchanges_.empty()) {
        close_oldest();
      }
    });
  }

  /// One that waits for its answer goes last, since what it asked for is being done.
  void close_oldest() {
    const auto idle = std::ranges::find_if(exchanges_, [](const std::weak_ptr<Exchange>& weak) {
      const auto exchange = weak.lock();
      return !exchange || !exchange->awaits_answer();
    });
    const auto oldest = idle != exchanges_.end() ? idle : exchanges_.begin();
    if (const auto exchange = oldest->lock()) {
      exchange->close();
    }
    exchanges_.erase(oldest);
  }

  Handlers handlers_;
  asio::io_context io_{1};
  std::shared_ptr<HttpMailbox> mailbox_ = std::make_shared<HttpMailbox>(io_);
  tcp::acceptor acceptor_;
  int port_;
  asio::steady_timer pause_{io_};
  std::list<std::weak_ptr<Exchange>> exchanges_;  ///< Oldest first.
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& address, int port, Handlers handlers)
    : loop_(std::make_unique<Loop>(address, port, std::move(handlers))) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const {
  return loop_->port();
}

}  // namespace homing
