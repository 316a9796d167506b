// A connection that speaks HTTP, up to its response or its WebSocket.

#include "net/connections.hpp"
#include "settings/text.hpp"
#include "web/routes.hpp"

namespace homing {
namespace {

/// A client may put several of the stream's frames in one of the WebSocket's.
constexpr std::size_t kMaxWebSocketFrameBytes = 8 * kMaxClientFrameBytes;

}  // namespace

void Connections::read_request(Connection& connection, Bytes bytes) {
  if (!connection.request) {
    connection.request = std::make_unique<HttpRequestReader>(kMaxWebRequestBytes);
  }
  const std::size_t size_before = connection.request->size();
  switch (connection.request->feed(text_of_bytes(bytes))) {
    case HttpRequestReader::Progress::partial:
      break;
    case HttpRequestReader::Progress::whole: {
      const auto reader = std::move(connection.request);
      handle_request(connection, reader->take(), bytes.subspan(reader->size() - size_before));
      break;
    }
    case HttpRequestReader::Progress::expects_continue:
      respond(connection, text_response(417, "no request here takes a body"));
      break;
    case HttpRequestReader::Progress::malformed:
      respond(connection, text_response(400, "this is not an HTTP/1 request"));
      break;
    case HttpRequestReader::Progress::too_large:
      respond(connection, text_response(413, "a request may be at most " +
                                                 std::to_string(kMaxWebRequestBytes) + " bytes"));
      break;
  }
}

void Connections::handle_request(Connection& connection, HttpRequest request, Bytes rest) {
  const std::optional<IpAddress> forwarded =
      proxies_.forwarded_client(connection.peer.address(), request.header("x-forwarded-for"));
  if (forwarded) {
    connection.peer = SocketAddress::of(true, *forwarded, 0);
    count_address(connection);
  }

  const WebCaller caller{.has_tls = connection.has_tls,
                         .is_loopback = is_loopback(connection.peer.address()),
                         .is_forwarded = forwarded.has_value()};
  const WebRoute route = route_request(request, caller, settings_, router_.lobby().modes());
  const bool with_body = request.method != "HEAD";

  // A page cannot see why a WebSocket did not open, so a limit is explained inside an open one.
  if (const auto* upgrade = std::get_if<OpenWebSocket>(&route)) {
    open_websocket(connection, upgrade->response, rest);
  } else if (connection.refusal) {
    note_refusal(connection, *connection.refusal);
    respond(connection, text_response(429, connection.refusal->text), with_body);
  } else if (const auto* response = std::get_if<HttpResponse>(&route)) {
    if (request.path == kWebSocketPath) {
      web_log_.warn([&] {
        return "refused a WebSocket from " + connection.who() + ": " +
               std::string(trim_blanks(response->body));
      });
    }
    respond(connection, *response, with_body);
  } else if (downloads_->take(*connection.stream, std::move(request), connection.peer.address())) {
    remove(connection.id);
  } else {
    respond(connection, text_response(503, "too many downloads at once; try again"), with_body);
  }
}

void Connections::open_websocket(Connection& connection, std::string_view response, Bytes rest) {
  ++counters_.http_responses.front();
  ++counters_.websockets;
  connection.stream->send(bytes_of_text(response));
  connection.websocket =
      std::make_unique<WebSocket>(WebSocket::Role::server, kMaxWebSocketFrameBytes);
  await_hello(connection);
  read_websocket(connection, rest);
}

void Connections::read_websocket(Connection& connection, Bytes bytes) {
  WebSocket& websocket = *connection.websocket;
  read_frames(connection, websocket.receive(bytes));
  connection.stream->send(websocket.take_output());
  if (websocket.is_receiving() || connection.stage == Stage::leaving) {
    return;
  }
  if (!websocket.fault().empty()) {
    web_log_.warn(
        [&] { return "dropped " + connection.who() + ": " + std::string(websocket.fault()); });
  }
  begin_leaving(connection);
}

void Connections::respond(Connection& connection, const HttpResponse& response, bool with_body) {
  ++counters_.http_responses[response.status / 100 - 1];
  connection.request.reset();
  connection.stream->send(bytes_of_text(response_text(response, with_body)));
  begin_leaving(connection);
}

}  // namespace homing
