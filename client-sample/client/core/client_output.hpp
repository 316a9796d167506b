#pragma once

#include "wire/handshake.hpp"

namespace homing {

/// A datagram as the transport has opened it. Each is given to the core at most once.
struct InboundDatagram {
  Bytes message;               ///< Empty if it could not be opened.
  std::uint64_t sequence = 0;  ///< From 1 after each Welcome, so that gaps show the loss.
  std::size_t wire_bytes = 0;
};

/// What a ClientCore asks of its transport. Messages cross it unsealed. No call may block or call
/// back into the core.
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

  /// A Welcome has brought the keys for the datagrams that follow.
  virtual void set_keys(const Credentials& /*credentials*/) {}

  /// To the address and port that the stream reached. Returns the bytes that it took there.
  virtual std::size_t send_datagram(Bytes message) = 0;

  /// A level's mesh that need not be downloaded, or null. It is asked again throughout a download,
  /// so a store that cannot answer at once may answer later.
  virtual std::shared_ptr<const LevelMesh> find_mesh(std::uint64_t /*hash*/) { return nullptr; }

  /// A mesh has been downloaded. Store its `packed`, from which unpack_mesh makes it again.
  virtual void keep_mesh(const std::shared_ptr<const LevelMesh>& /*mesh*/) {}
};

}  // namespace homing
