#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "homing/client.hpp"
#include "wire/bytes.hpp"

namespace homing {

/// A protocol between TLS and the stream's frames. The bots bring WebSocket this way, so that the
/// client library needs no parser for it. A layer serves one connection, and does no I/O.
class StreamLayer {
 public:
  using Maker = std::function<std::unique_ptr<StreamLayer>(const std::string& host_and_port)>;

  /// Before the client is first polled.
  static void install(Client& client, Maker maker);

  virtual ~StreamLayer() = default;

  virtual void send(Bytes frame) = 0;

  /// Takes what the server wrote, cut anywhere, and gives the bytes of frames that it held.
  virtual std::vector<std::uint8_t> receive(Bytes bytes) = 0;

  /// What must now be written to the server.
  virtual std::vector<std::uint8_t> take_output() = 0;

  /// Why the connection cannot go on, for a person to read. Empty while it can.
  [[nodiscard]] virtual std::string fault() const = 0;
};

}  // namespace homing
