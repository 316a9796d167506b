#pragma once

#include "embed/tunnel.hpp"
#include "room/room.hpp"
#include "wire/frame_reader.hpp"
#include "wire/message.hpp"

namespace homing {

/// One client of an embedded room: its tunnel, and its session once it has said Hello. It does what
/// a room leaves to its owner, as ClientLink and the lobby do in our own server.
///
///   no connection --segment 0 of a higher number--> open --the session closes its link--> closing
///        ^------------------------ the stream has arrived, or 5 s have passed ---------------'
class Peer {
 public:
  /// What all of a room's peers use. It must outlive them.
  struct Shared {
    Room& room;
    double stream_bytes_per_second = 0;
    PacketQueue packets{};
    MessageReader reader{};
  };

  Peer(Shared& shared, PeerId id, ShipId ship, Time now);
  ~Peer();
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;

  void receive(Bytes bytes, Time now);
  void flush(Time now);

  [[nodiscard]] ShipId ship() const { return ship_; }

 private:
  /// The session's link shares it, and may outlast this peer's interest in it.
  struct Connection;

  void open(std::uint32_t number, Time now);
  void receive_stream(const TunnelPacket& segment, Time now);
  void end_session();
  void greet(Bytes frame, Time now);
  void deliver(Bytes bytes, Lane lane, Time now);

  Shared& shared_;
  PeerId id_;
  ShipId ship_;
  TokenBucket packets_allowed_;
  std::uint32_t newest_connection_ = 0;
  std::shared_ptr<Connection> connection_;
  Session* session_ = nullptr;  ///< It may have ended. The room keeps it until detach().
};

}  // namespace homing
