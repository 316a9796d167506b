#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wire/bytes.hpp"

namespace homing {

/// Where a server takes WebSockets.
constexpr std::string_view kWebSocketPath = "/play";

/// A client's Sec-WebSocket-Key, and the Sec-WebSocket-Accept that answers one.
std::string random_websocket_key();
std::string websocket_accept_for(std::string_view key);

inline Bytes bytes_of_text(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of_bytes(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// One end of a WebSocket (RFC 6455) after its HTTP handshake, as a stream of bytes. It does no
/// I/O.
class WebSocket {
 public:
  enum class Role : std::uint8_t { client, server };

  /// Pings and empty frames cost work, and no limit on messages sees them. So more than this in one
  /// call of receive() is a fault.
  static constexpr int kMaxIdleFrames = 64;

  WebSocket(Role role, std::size_t max_frame_bytes);
  ~WebSocket();

  /// Takes what the peer wrote, cut anywhere, and gives what its binary messages held.
  std::vector<std::uint8_t> receive(Bytes bytes);

  /// As one binary message.
  void send(Bytes message);
  void close();

  /// What must now be written to the peer. Any of the three calls above may add to it.
  std::vector<std::uint8_t> take_output();

  /// False once the peer has closed or made a fault. The output then ends with our own close.
  [[nodiscard]] bool is_receiving() const;

  /// What the peer did wrong, if anything, for a person to read.
  [[nodiscard]] std::string_view fault() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
