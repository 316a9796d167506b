#pragma once

#include "wire/bytes.hpp"

namespace homing {

/// What a ClientCore asks of its sockets. No call may block or call back into the core.
class ClientOutput {
 public:
  virtual ~ClientOutput() = default;

  /// Dials the server. The answer is handle_stream_opened or handle_stream_closed.
  virtual void open_stream() = 0;

  /// Closes the stream or abandons the dialling. Nothing more is reported about it. With `flush`,
  /// what was sent is still written if that takes no waiting.
  virtual void close_stream(bool flush) = 0;

  /// `frame` starts with its size.
  virtual void send_stream(Bytes frame) = 0;

  /// To the address and port that the stream reached.
  virtual void send_datagram(Bytes datagram) = 0;
};

}  // namespace homing
