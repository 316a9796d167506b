#pragma once

#include <array>
#include <memory>
#include <optional>
#include <unordered_map>

#include "link/tcp_stream.hpp"
#include "lobby/connection_limiter.hpp"
#include "net/log_throttle.hpp"
#include "net/router.hpp"
#include "net/socket_address.hpp"
#include "web/downloads.hpp"
#include "web/proxies.hpp"
#include "websocket/websocket.hpp"
#include "wire/frame_reader.hpp"

namespace homing {

/// Every TCP connection, from its first byte to its goodbye. What it sends decides its way:
///
///   [PROXY header] -+- TLS -+- frames ----------------+-> Router
///                   |       |                         |
///                   +-------+- HTTP -+- a WebSocket --+
///                                    +- a file ---------> Downloads
///
/// connections_web.cpp has the lower line.
class Connections {
 public:
  /// Room for the longest frame, and as much again.
  static constexpr std::size_t kMaxQueuedBytes = 2 * kMaxServerFrameBytes;

  /// Telling a refused connection why costs a TLS handshake, so only so many a second are told.
  static constexpr int kExplanationsPerSecond = 50;

  /// What it takes by reference must outlive it.
  Connections(const Settings& settings, TlsContext tls, Router& router, ServerCounters& counters);

  void add(asio::ip::tcp::socket socket, const SocketAddress& peer);

  void use_certificate(TlsContext tls) { tls_ = std::move(tls); }

  // What a worker asks for. The connection may be gone by then.
  void write(ConnectionId id, Bytes bytes);
  void close_after_writing(ConnectionId id);

  /// Closes those that have taken too long to come in or to go.
  void expire(Time now);

  [[nodiscard]] int pending_handshakes() const { return limiter_.pending_handshakes(); }
  [[nodiscard]] bool any_leaving() const;

 private:
  enum class Stage : std::uint8_t {
    silent,
    securing,
    choosing,  ///< Between frames and HTTP, by its first bytes.
    requesting,
    awaiting_hello,
    admitted,
    leaving,
  };

  struct Connection {
    Connection(ConnectionId its_id, asio::ip::tcp::socket its_socket, const SocketAddress& its_peer)
        : id(its_id), peer(its_peer), socket(std::move(its_socket)) {}

    /// For the log. X-Forwarded-For gives no port.
    [[nodiscard]] std::string who() const { return peer.port() != 0 ? peer.text() : peer.host(); }

    ConnectionId id;
    SocketAddress peer;  ///< The client's own, once a trusted proxy has given it.
    Stage stage = Stage::silent;
    bool has_proxy_header = false;
    bool has_tls = false;
    bool offers_http = false;      ///< In its TLS greeting.
    asio::ip::tcp::socket socket;  ///< Until `stream` takes it.
    std::optional<TcpStream> stream;
    std::string opening;  ///< Bytes that are too few yet to act on.

    /// By a limit. It is given once we know which protocol to give it in.
    std::optional<Goodbye> refusal;

    std::unique_ptr<HttpRequestReader> request;
    std::unique_ptr<WebSocket> websocket;
    FrameReader frames{kMaxClientFrameBytes};
    SessionId session = SessionId::none;
  };

  void await_first_bytes(Connection& connection);
  void handle_first_bytes(Connection& connection, std::string_view peeked);
  void read_proxy_header(Connection& connection, std::string_view peeked);
  void drop_proxy(const Connection& connection, std::string_view why);
  void begin_handshake(Connection& connection);
  void start_stream(Connection& connection);
  void count_address(Connection& connection);

  void handle_bytes(Connection& connection, Bytes bytes);
  void choose_protocol(Connection& connection, Bytes bytes);
  void await_hello(Connection& connection);
  void read_frames(Connection& connection, Bytes bytes);
  void handle_frame(Connection& connection, Bytes message, Time now);
  void handle_end(Connection& connection, const StreamEnd& end);

  void read_request(Connection& connection, Bytes bytes);
  void handle_request(Connection& connection, HttpRequest request, Bytes rest);
  void open_websocket(Connection& connection, std::string_view response, Bytes rest);
  void read_websocket(Connection& connection, Bytes bytes);
  void respond(Connection& connection, const HttpResponse& response, bool with_body = true);

  static void send_frames(Connection& connection, Bytes frames);
  void note_refusal(const Connection& connection, const Goodbye& goodbye);
  void refuse(Connection& connection, const Goodbye& goodbye);
  bool may_explain(Time now);
  void begin_leaving(Connection& connection);
  void limit_stay(ConnectionId id);
  void remove(ConnectionId id);

  const Settings& settings_;
  TlsContext tls_;
  Router& router_;
  ServerCounters& counters_;
  ConnectionLimiter limiter_;
  TrustedProxies proxies_;
  std::optional<Downloads> downloads_;  ///< If `web.enabled`.
  std::unordered_map<ConnectionId, Connection> connections_;
  std::uint64_t last_id_ = 0;
  Time explanations_renew_at_;
  int explanations_left_ = 0;
  std::array<LogThrottle, kCloseReasons> refusal_logs_;
  LogThrottle handshake_log_;
  LogThrottle proxy_log_;
  LogThrottle overflow_log_;
  LogThrottle web_log_;
};

}  // namespace homing
