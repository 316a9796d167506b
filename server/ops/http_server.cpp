#include "ops/http_server.hpp"

#include <fmt/core.h>
#include <http_parser.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>
#include <list>
#include <system_error>
#include <thread>

namespace homing {
namespace {

using asio::ip::tcp;

constexpr std::chrono::milliseconds kHttpAcceptPause{100};

/// Takes the bytes of one request, cut anywhere.
class RequestReader {
 public:
  enum class Progress : std::uint8_t { partial, whole, malformed, too_large };

  RequestReader() { http_parser_init(&parser_, HTTP_REQUEST); }

  Progress feed(std::string_view bytes) {
    http_parser_settings callbacks{};
    callbacks.on_url = [](http_parser* parser, const char* piece, std::size_t size) {
      static_cast<RequestReader*>(parser->data)->target_.append(piece, size);
      return 0;
    };
    callbacks.on_message_complete = [](http_parser* parser) {
      http_parser_pause(parser, 1);
      return 0;
    };

    parser_.data = this;
    size_ += http_parser_execute(&parser_, &callbacks, bytes.data(), bytes.size());
    if (size_ > HttpServer::kMaxRequestBytes) {
      return Progress::too_large;
    }
    if (parser_.http_errno == HPE_PAUSED) {
      return Progress::whole;
    }
    return parser_.http_errno == HPE_OK ? Progress::partial : Progress::malformed;
  }

  [[nodiscard]] HttpRequest request() const {
    return {.method = http_method_str(static_cast<http_method>(parser_.method)),
            .path = target_.substr(0, target_.find('?'))};
  }

 private:
  http_parser parser_{};
  std::string target_;
  std::size_t size_ = 0;
};

std::string response_text(const HttpResponse& response, bool with_body) {
  std::string text = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n"
      "X-Content-Type-Options: nosniff\r\nConnection: close\r\n",
      response.status, http_status_str(static_cast<http_status>(response.status)),
      response.content_type, response.body.size());
  for (const auto& [name, value] : response.headers) {
    text += fmt::format("{}: {}\r\n", name, value);
  }
  return text + "\r\n" + (with_body ? response.body : "");
}

/// One connection. It lives for as long as a read or a write of it is pending.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, const HttpServer::Handler& handler)
      : socket_(std::move(socket)), deadline_(socket_.get_executor()), handler_(handler) {}

  void start() {
    deadline_.expires_after(HttpServer::kExchangeTime);
    deadline_.async_wait([weak = weak_from_this()](asio::error_code) {
      if (const auto self = weak.lock()) {
        self->close();
      }
    });
    read();
  }

  void close() {
    asio::error_code ignored;
    std::ignore = socket_.close(ignored);
  }

 private:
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
    if (!answer_.empty()) {
      return;
    }
    switch (reader_.feed(bytes)) {
      case RequestReader::Progress::partial:
        return;
      case RequestReader::Progress::whole:
        return answer(reader_.request());
      case RequestReader::Progress::malformed:
        return send({400, "this is not an HTTP/1 request\n"});
      case RequestReader::Progress::too_large:
        return send({413, fmt::format("a request may be at most {} bytes long\n",
                                      HttpServer::kMaxRequestBytes)});
    }
  }

  void answer(const HttpRequest& request) {
    try {
      send(handler_(request), request.method != "HEAD");
    } catch (const std::exception& error) {
      send({500, fmt::format("{}\n", error.what())});
    }
  }

  void send(const HttpResponse& response, bool with_body = true) {
    answer_ = response_text(response, with_body);
    asio::async_write(socket_, asio::buffer(answer_),
                      [self = shared_from_this()](asio::error_code error, std::size_t) {
                        std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, error);
                      });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  const HttpServer::Handler& handler_;
  std::array<char, 2048> piece_{};
  RequestReader reader_;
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
  Loop(const std::string& address, int port, Handler handler)
      : handler_(std::move(handler)),
        acceptor_(listen_for_http(io_, address, port)),
        port_(acceptor_.local_endpoint().port()) {
    accept_next();
    thread_ = std::jthread([this] { io_.run(); });
  }

  ~Loop() { io_.stop(); }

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
      const auto exchange = std::make_shared<Exchange>(std::move(socket), handler_);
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

  void close_oldest() {
    if (const std::shared_ptr<Exchange> oldest = exchanges_.front().lock()) {
      oldest->close();
    }
    exchanges_.pop_front();
  }

  Handler handler_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  int port_;
  asio::steady_timer pause_{io_};
  std::list<std::weak_ptr<Exchange>> exchanges_;  ///< Oldest first.
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& address, int port, Handler handler)
    : loop_(std::make_unique<Loop>(address, port, std::move(handler))) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const {
  return loop_->port();
}

}  // namespace homing
