#include "net/connections.hpp"

#include <algorithm>

namespace homing {
namespace {

constexpr char kTlsHandshakeRecord = 22;

/// How the two versions of the PROXY protocol begin.
constexpr std::string_view kProxyV1Signature = "PROXY ";
constexpr std::string_view kProxyV2Signature{"\r\n\r\n\0\r\nQUIT\n", 12};

}  // namespace

Connections::Connections(const Limits& limits, TlsContext tls, Router& router,
                         ServerCounters& counters)
    : tls_(std::move(tls)), router_(router), counters_(counters), limiter_(limits) {}

void Connections::add(asio::ip::tcp::socket socket, const SocketAddress& peer) {
  const ConnectionId id{++last_id_};
  await_first_byte(connections_.try_emplace(id, id, std::move(socket), peer).first->second);

  if (const auto oldest = limiter_.arrive(id, Time::clock::now())) {
    note_refusal(connections_.at(*oldest),
                 {CloseReason::too_many_connections, "too many connections have sent nothing"});
    remove(*oldest);
  }
}

void Connections::write(ConnectionId id, Bytes bytes) {
  if (const auto found = connections_.find(id); found != connections_.end()) {
    found->second.stream->send(bytes);
  }
}

void Connections::close_after_writing(ConnectionId id) {
  const auto found = connections_.find(id);
  if (found != connections_.end() && found->second.stage == Stage::admitted) {
    router_.route_stream_closed(found->second.session, id);
    begin_leaving(found->second);
  }
}

void Connections::expire(Time now) {
  const Goodbye too_late{CloseReason::timed_out, "no Hello came in time"};
  for (const ConnectionId id : limiter_.overdue(now)) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) {
      continue;
    }
    Connection& connection = found->second;
    if (connection.stage == Stage::awaiting_hello) {
      refuse(connection, too_late);
      continue;
    }
    if (connection.stage == Stage::securing) {
      note_refusal(connection, too_late);
    } else if (connection.stage == Stage::silent) {
      ++counters_.refusals[static_cast<std::size_t>(too_late.reason)];
    }
    remove(id);
  }
}

bool Connections::any_leaving() const {
  return std::ranges::any_of(
      connections_, [](const auto& entry) { return entry.second.stage == Stage::leaving; });
}

/// An orchestrator's probe sends nothing, or HTTP. It gets no TLS state, no slot and no log line.
void Connections::await_first_byte(Connection& connection) {
  connection.socket.async_wait(
      asio::socket_base::wait_read, [this, id = connection.id](asio::error_code) {
        const auto found = connections_.find(id);
        if (found == connections_.end()) {
          return;
        }
        std::array<char, kProxyV2Signature.size()> opening{};
        const ssize_t size = recv(found->second.socket.native_handle(), opening.data(),
                                  opening.size(), MSG_PEEK | MSG_DONTWAIT);
        if (size < 0 && errno == EAGAIN) {
          await_first_byte(found->second);
        } else if (opening.front() == kTlsHandshakeRecord) {
          begin_handshake(found->second);
        } else {
          if (size > 0) {
            note_foreign_protocol(found->second, std::string_view(opening.data(), size));
          }
          remove(id);
        }
      });
}

void Connections::note_foreign_protocol(const Connection& connection, std::string_view opening) {
  ++counters_.failed_handshakes;
  if (opening.starts_with(kProxyV1Signature) || opening.starts_with(kProxyV2Signature)) {
    proxy_log_.warn([&] {
      return "TLS with " + connection.peer.text() +
             " failed: it sent a PROXY protocol header. Turn that off in the proxy";
    });
  }
}

void Connections::begin_handshake(Connection& connection) {
  const std::optional<Goodbye> goodbye =
      limiter_.begin_handshake(connection.id, connection.peer.address());
  if (!goodbye) {
    start_tls(connection);
  } else if (may_explain(Time::clock::now())) {
    start_tls(connection);
    refuse(connection, *goodbye);
  } else {
    note_refusal(connection, *goodbye);
    remove(connection.id);
  }
}

/// The handlers may hold the connection by reference, since they die with its stream.
void Connections::start_tls(Connection& connection) {
  const auto opened = [&connection] {
    connection.stage = std::max(connection.stage, Stage::awaiting_hello);
  };
  connection.stage = Stage::securing;
  connection.stream.emplace(
      std::move(connection.socket), tls_, "", kMaxQueuedBytes,
      TlsStream::Handlers{
          .opened = opened,
          .received = [this, &connection](Bytes bytes) { handle_bytes(connection, bytes); },
          .ended = [this, &connection](const StreamEnd& end) { handle_end(connection, end); }});
}

void Connections::handle_bytes(Connection& connection, Bytes bytes) {
  const Time now = Time::clock::now();
  connection.frames.feed(bytes);
  while (connection.stage != Stage::leaving) {
    if (const std::optional<Bytes> message = connection.frames.next()) {
      handle_frame(connection, *message, now);
    } else if (connection.frames.overflowed()) {
      refuse(connection,
             {CloseReason::message_too_large,
              "a message may be at most " + std::to_string(kMaxClientFrameBytes) + " bytes long"});
    } else {
      break;
    }
  }
  router_.deliver_by(now + Router::kInputPatience);
}

void Connections::handle_frame(Connection& connection, Bytes message, Time now) {
  if (connection.stage == Stage::admitted) {
    if (!router_.route_frame(connection.session, connection.id, message, now)) {
      refuse(connection, {CloseReason::message_rate, "messages came faster than they are read"});
    }
    return;
  }

  const auto answer = router_.admit(connection.id, message, connection.peer.text());
  if (const auto* goodbye = std::get_if<Goodbye>(&answer)) {
    refuse(connection, *goodbye);
    return;
  }
  connection.session = std::get<SessionId>(answer);
  connection.stage = Stage::admitted;
  limiter_.admit(connection.id);
}

void Connections::handle_end(Connection& connection, const StreamEnd& end) {
  if (connection.stage == Stage::securing) {
    ++counters_.failed_handshakes;
    handshake_log_.warn(
        [&] { return "TLS with " + connection.peer.text() + " failed: " + end.message; });
  } else if (end.cause == StreamEnd::Cause::queue_full) {
    ++counters_.stream_overflows;
    overflow_log_.warn(
        [&] { return "dropped " + connection.peer.text() + ", which has stopped reading"; });
  }
  if (connection.stage == Stage::admitted) {
    router_.route_stream_closed(connection.session, connection.id);
  }
  remove(connection.id);
}

void Connections::note_refusal(const Connection& connection, const Goodbye& goodbye) {
  const auto reason = static_cast<std::size_t>(goodbye.reason);
  ++counters_.refusals[reason];
  refusal_logs_[reason].warn([&] {
    return "refused " + connection.peer.text() + " (" + std::string(name_of(goodbye.reason)) +
           "): " + goodbye.text;
  });
}

void Connections::refuse(Connection& connection, const Goodbye& goodbye) {
  note_refusal(connection, goodbye);
  if (connection.stage == Stage::admitted) {
    router_.route_stream_closed(connection.session, connection.id);
  }
  connection.stream->send(to_frame(goodbye));
  begin_leaving(connection);
}

bool Connections::may_explain(Time now) {
  if (now >= explanations_renew_at_) {
    explanations_renew_at_ = now + std::chrono::seconds(1);
    explanations_left_ = kExplanationsPerSecond;
  }
  return explanations_left_-- > 0;
}

void Connections::begin_leaving(Connection& connection) {
  connection.stage = Stage::leaving;
  connection.stream->finish();
  if (const auto oldest = limiter_.begin_leaving(connection.id, Time::clock::now())) {
    remove(*oldest);
  }
}

void Connections::remove(ConnectionId id) {
  limiter_.forget(id);
  connections_.erase(id);
}

}  // namespace homing
