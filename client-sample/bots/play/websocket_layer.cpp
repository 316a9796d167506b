#include "bots/play/websocket_layer.hpp"

#include <http_parser.h>

#include <utility>

#include "websocket/websocket.hpp"

namespace homing::bots {
namespace {

class WebSocketLayer : public StreamLayer {
 public:
  explicit WebSocketLayer(const std::string& host) {
    const std::string key = random_websocket_key();
    accept_ = websocket_accept_for(key);
    request_ = "GET " + std::string(kWebSocketPath) + " HTTP/1.1\r\nHost: " + host +
               "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
               "Sec-WebSocket-Key: " +
               key + "\r\n\r\n";
    http_parser_init(&parser_, HTTP_RESPONSE);
  }

  void send(Bytes frame) override { websocket_.send(frame); }

  std::vector<std::uint8_t> receive(Bytes bytes) override {
    if (!is_open_ && refusal_.empty() && !bytes.empty()) {
      bytes = bytes.subspan(read_response(text_of_bytes(bytes)));
    }
    return is_open_ ? websocket_.receive(bytes) : std::vector<std::uint8_t>();
  }

  std::vector<std::uint8_t> take_output() override {
    if (is_open_) {
      return websocket_.take_output();
    }
    const std::string request = std::exchange(request_, {});
    return {request.begin(), request.end()};
  }

  [[nodiscard]] std::string fault() const override {
    return is_open_ ? std::string(websocket_.fault()) : refusal_;
  }

 private:
  static constexpr std::size_t kMaxResponseBytes = 16384;
  static constexpr std::size_t kMaxWebSocketFrameBytes = 4 * kMaxServerFrameBytes;

  /// Gives how many of the bytes belong to the response.
  std::size_t read_response(std::string_view bytes) {
    http_parser_settings callbacks{};
    callbacks.on_message_complete = [](http_parser* parser) {
      http_parser_pause(parser, 1);
      return 0;
    };
    const std::size_t size = http_parser_execute(&parser_, &callbacks, bytes.data(), bytes.size());
    response_.append(bytes.substr(0, size));

    if (parser_.http_errno == HPE_PAUSED) {
      is_open_ = parser_.status_code == HTTP_STATUS_SWITCHING_PROTOCOLS &&
                 response_.find(accept_) != std::string::npos;
      refusal_ = "it did not open a WebSocket: HTTP " + std::to_string(parser_.status_code);
    } else if (parser_.http_errno != HPE_OK || response_.size() > kMaxResponseBytes) {
      refusal_ = "it does not answer HTTP, as when web.enabled is off";
    }
    return size;
  }

  std::string request_;
  std::string accept_;
  http_parser parser_{};
  std::string response_;
  std::string refusal_;  ///< Counts only while it is not open.
  bool is_open_ = false;
  WebSocket websocket_{WebSocket::Role::client, kMaxWebSocketFrameBytes};
};

}  // namespace

std::unique_ptr<StreamLayer> make_websocket_layer(const std::string& host_and_port) {
  return std::make_unique<WebSocketLayer>(host_and_port);
}

}  // namespace homing::bots
