#include "net/connections.hpp"

#include <algorithm>

#include "web/routes.hpp"

namespace homing {
namespace {

constexpr char kTlsHandshakeRecord = 22;

/// HTTP starts with a method. Read as the size of a frame, that would be half a gigabyte or more.
bool starts_like_http(std::string_view opening) {
  return std::ranges::all_of(opening.substr(0, kFramePrefixBytes),
                             [](char c) { return (c >= 'A' && c <= 'Z') || c == ' '; });
}

/// Browsers list it in their ClientHello (ALPN), and native clients do not. It only decides which
/// thread does the handshake, so a wrong guess does no harm.
bool mentions_http(std::string_view client_hello) {
  return client_hello.find("http/1.1") != std::string_view::npos;
}

}  // namespace

Connections::Connections(const Settings& settings, TlsContext tls, Router& router,
                         ServerCounters& counters)
    : settings_(settings),
      tls_(std::move(tls)),
      router_(router),
      counters_(counters),
      limiter_(settings.limits),
      proxies_(settings.server.trusted_proxies) {
  if (settings.web.enabled) {
    downloads_.emplace(settings, counters);
  }
}

void Connections::add(asio::ip::tcp::socket socket, const SocketAddress& peer) {
  const ConnectionId id{++last_id_};
  await_first_bytes(connections_.try_emplace(id, id, std::move(socket), peer).first->second);

  if (const auto oldest = limiter_.arrive(id, Time::clock::now())) {
    note_refusal(connections_.at(*oldest),
                 {CloseReason::too_many_connections, "too many connections have sent nothing"});
    remove(*oldest);
  }
}

void Connections::write(ConnectionId id, Bytes bytes) {
  if (const auto found = connections_.find(id); found != connections_.end()) {
    send_frames(found->second, bytes);
  }
}

void Connections::close_after_writing(ConnectionId id) {
  const auto found = connections_.find(id);
  if (found != connections_.end() && found->second.stage == Stage::admitted) {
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
    const Goodbye goodbye = connection.refusal.value_or(too_late);
    if (connection.stage == Stage::choosing || connection.stage == Stage::awaiting_hello) {
      refuse(connection, goodbye);
    } else if (connection.stage == Stage::requesting) {
      respond(connection, text_response(408, "the request did not come in time"));
    } else {
      if (connection.stage == Stage::securing) {
        note_refusal(connection, goodbye);
      } else if (connection.stage == Stage::silent) {
        ++counters_.refusals[static_cast<std::size_t>(goodbye.reason)];
      }
      remove(id);
    }
  }
}

bool Connections::any_leaving() const {
  return std::ranges::any_of(
      connections_, [](const auto& entry) { return entry.second.stage == Stage::leaving; });
}

/// An orchestrator's probe sends nothing. It gets no TLS state, no slot and no log line.
void Connections::await_first_bytes(Connection& connection) {
  connection.socket.async_wait(
      asio::socket_base::wait_read, [this, id = connection.id](asio::error_code) {
        const auto found = connections_.find(id);
        if (found == connections_.end()) {
          return;
        }
        std::array<char, ProxyHeader::kMaxBytes> peeked;
        const ssize_t size = recv(found->second.socket.native_handle(), peeked.data(),
                                  peeked.size(), MSG_PEEK | MSG_DONTWAIT);
        if (size > 0) {
          handle_first_bytes(found->second, std::string_view(peeked.data(), size));
        } else if (size < 0 && errno == EAGAIN) {
          await_first_bytes(found->second);
        } else {
          remove(id);
        }
      });
}

void Connections::handle_first_bytes(Connection& connection, std::string_view peeked) {
  connection.has_tls = peeked.front() == kTlsHandshakeRecord;
  connection.offers_http = mentions_http(peeked);
  if (!connection.opening.empty() ||
      ProxyHeader::read(peeked).progress != ProxyHeader::Progress::absent) {
    read_proxy_header(connection, peeked);
  } else if (connection.has_tls || (settings_.web.enabled && starts_like_http(peeked))) {
    begin_handshake(connection);
  } else {
    ++counters_.failed_handshakes;
    remove(connection.id);
  }
}

/// Takes only the header from the socket, since OpenSSL must find what follows it there.
void Connections::read_proxy_header(Connection& connection, std::string_view peeked) {
  if (connection.has_proxy_header || !proxies_.trusts(connection.peer.address())) {
    drop_proxy(connection, "Turn that off in the proxy, or list it in server.trusted_proxies");
    return;
  }
  const std::size_t taken = connection.opening.size();
  const ProxyHeader header = ProxyHeader::read(connection.opening.append(peeked));
  const bool is_whole = header.progress == ProxyHeader::Progress::whole;
  if (!is_whole && header.progress != ProxyHeader::Progress::partial) {
    drop_proxy(connection, "It is malformed");
    return;
  }

  std::array<char, ProxyHeader::kMaxBytes> discarded;
  recv(connection.socket.native_handle(), discarded.data(),
       is_whole ? header.size - taken : peeked.size(), MSG_DONTWAIT);
  if (is_whole) {
    connection.has_proxy_header = true;
    connection.opening = std::string();
    if (header.client) {
      connection.peer = SocketAddress::of(true, *header.client, header.port);
    }
  }
  await_first_bytes(connection);
}

void Connections::drop_proxy(const Connection& connection, std::string_view why) {
  ++counters_.failed_handshakes;
  proxy_log_.warn([&] {
    return "TLS with " + connection.who() + " failed: it sent a PROXY protocol header. " +
           std::string(why);
  });
  remove(connection.id);
}

void Connections::begin_handshake(Connection& connection) {
  connection.refusal = limiter_.begin_handshake(connection.id);
  if (!proxies_.trusts(connection.peer.address())) {
    count_address(connection);
  }
  if (!connection.refusal) {
    start_stream(connection);
  } else if (may_explain(Time::clock::now())) {
    start_stream(connection);
    limit_stay(connection.id);
  } else {
    note_refusal(connection, *connection.refusal);
    remove(connection.id);
  }
}

/// The handlers may hold the connection by reference, since they die with its stream.
void Connections::start_stream(Connection& connection) {
  TcpStream::Handlers handlers{
      .received = [this, &connection](Bytes bytes) { handle_bytes(connection, bytes); },
      .ended = [this, &connection](const StreamEnd& end) { handle_end(connection, end); }};
  if (connection.has_tls) {
    connection.stage = Stage::securing;
    handlers.opened = [&connection] { connection.stage = Stage::choosing; };
    connection.stream.emplace(std::move(connection.socket), tls_, "", kMaxQueuedBytes,
                              std::move(handlers));
    if (connection.offers_http && downloads_) {
      downloads_->help_with_handshake(*connection.stream);
    }
  } else {
    connection.stage = Stage::requesting;
    connection.stream.emplace(std::move(connection.socket), kMaxQueuedBytes, std::move(handlers));
  }
}

void Connections::count_address(Connection& connection) {
  if (!connection.refusal) {
    connection.refusal = limiter_.count_address(connection.id, connection.peer.address());
  }
}

void Connections::handle_bytes(Connection& connection, Bytes bytes) {
  if (connection.stage == Stage::choosing) {
    choose_protocol(connection, bytes);
  } else if (connection.stage == Stage::requesting) {
    read_request(connection, bytes);
  } else if (connection.websocket) {
    read_websocket(connection, bytes);
  } else {
    read_frames(connection, bytes);
  }
}

void Connections::choose_protocol(Connection& connection, Bytes bytes) {
  if (connection.opening.append(text_of_bytes(bytes)).size() < kFramePrefixBytes) {
    return;
  }
  const std::string opening = std::move(connection.opening);
  if (settings_.web.enabled && starts_like_http(opening)) {
    connection.stage = Stage::requesting;
    read_request(connection, bytes_of_text(opening));
  } else {
    await_hello(connection);
    read_frames(connection, bytes_of_text(opening));
  }
}

void Connections::await_hello(Connection& connection) {
  connection.stage = Stage::awaiting_hello;
  if (connection.refusal) {
    refuse(connection, *connection.refusal);
  }
}

void Connections::read_frames(Connection& connection, Bytes bytes) {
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

  const auto answer = router_.admit(connection.id, message, connection.who());
  if (const auto* goodbye = std::get_if<Goodbye>(&answer)) {
    refuse(connection, *goodbye);
    return;
  }
  connection.session = std::get<SessionId>(answer);
  connection.stage = Stage::admitted;
  limiter_.admit(connection.id);
}

void Connections::handle_end(Connection& connection, const StreamEnd& end) {
  if (connection.refusal && connection.stage != Stage::leaving) {
    note_refusal(connection, *connection.refusal);
  } else if (connection.stage == Stage::securing) {
    ++counters_.failed_handshakes;
    handshake_log_.warn([&] { return "TLS with " + connection.who() + " failed: " + end.message; });
  } else if (end.cause == StreamEnd::Cause::queue_full) {
    ++counters_.stream_overflows;
    overflow_log_.warn(
        [&] { return "dropped " + connection.who() + ", which has stopped reading"; });
  }
  if (connection.stage == Stage::admitted) {
    router_.route_stream_closed(connection.session, connection.id);
  }
  remove(connection.id);
}

void Connections::send_frames(Connection& connection, Bytes frames) {
  if (connection.websocket) {
    connection.websocket->send(frames);
    connection.stream->send(connection.websocket->take_output());
  } else {
    connection.stream->send(frames);
  }
}

void Connections::note_refusal(const Connection& connection, const Goodbye& goodbye) {
  const auto reason = static_cast<std::size_t>(goodbye.reason);
  ++counters_.refusals[reason];
  refusal_logs_[reason].warn([&] {
    return "refused " + connection.who() + " (" + std::string(name_of(goodbye.reason)) +
           "): " + goodbye.text;
  });
}

void Connections::refuse(Connection& connection, const Goodbye& goodbye) {
  note_refusal(connection, goodbye);
  send_frames(connection, to_frame(goodbye));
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
  if (std::exchange(connection.stage, Stage::leaving) == Stage::admitted) {
    router_.route_stream_closed(connection.session, connection.id);
  }
  if (connection.websocket) {
    connection.websocket->close();
    connection.stream->send(connection.websocket->take_output());
  }
  connection.stream->finish();
  limit_stay(connection.id);
}

void Connections::limit_stay(ConnectionId id) {
  if (const auto oldest = limiter_.begin_leaving(id, Time::clock::now())) {
    remove(*oldest);
  }
}

void Connections::remove(ConnectionId id) {
  limiter_.forget(id);
  if (const auto gone = connections_.extract(id); gone && gone.mapped().websocket) {
    --counters_.websockets;
  }
}

}  // namespace homing
