#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "link/tls_stream.hpp"
#include "lobby/connection_limiter.hpp"
#include "net/log_throttle.hpp"
#include "net/router.hpp"
#include "net/socket_address.hpp"
#include "wire/frame_reader.hpp"

namespace homing {

/// Every TCP connection, from its first byte through TLS and its Hello to its goodbye.
class Connections {
 public:
  /// Room for the longest frame, and as much again.
  static constexpr std::size_t kMaxQueuedBytes = 2 * kMaxServerFrameBytes;

  /// Telling a refused connection why costs a TLS handshake, so only so many a second are told.
  static constexpr int kExplanationsPerSecond = 50;

  /// What it takes by reference must outlive it.
  Connections(const Limits& limits, TlsContext tls, Router& router, ServerCounters& counters);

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
  enum class Stage : std::uint8_t { silent, securing, awaiting_hello, admitted, leaving };

  struct Connection {
    Connection(ConnectionId its_id, asio::ip::tcp::socket its_socket, const SocketAddress& its_peer)
        : id(its_id), peer(its_peer), socket(std::move(its_socket)) {}

    ConnectionId id;
    SocketAddress peer;
    Stage stage = Stage::silent;
    asio::ip::tcp::socket socket;  ///< Until `stream` takes it.
    std::optional<TlsStream> stream;
    FrameReader frames{kMaxClientFrameBytes};
    SessionId session = SessionId::none;
  };

  void await_first_byte(Connection& connection);
  void note_foreign_protocol(const Connection& connection, std::string_view opening);
  void begin_handshake(Connection& connection);
  void start_tls(Connection& connection);
  void handle_bytes(Connection& connection, Bytes bytes);
  void handle_frame(Connection& connection, Bytes message, Time now);
  void handle_end(Connection& connection, const StreamEnd& end);

  void note_refusal(const Connection& connection, const Goodbye& goodbye);
  void refuse(Connection& connection, const Goodbye& goodbye);
  bool may_explain(Time now);
  void begin_leaving(Connection& connection);
  void remove(ConnectionId id);

  TlsContext tls_;
  Router& router_;
  ServerCounters& counters_;
  ConnectionLimiter limiter_;
  std::unordered_map<ConnectionId, Connection> connections_;
  std::uint64_t last_id_ = 0;
  Time explanations_renew_at_;
  int explanations_left_ = 0;
  std::array<LogThrottle, kCloseReasons> refusal_logs_;
  LogThrottle handshake_log_;
  LogThrottle proxy_log_;
  LogThrottle overflow_log_;
};

}  // namespace homing
