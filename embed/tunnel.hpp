#pragma once

// A room and a client's core each need two lanes: a stream, and datagrams that come at most once.
// A game's transport offers only packets that may be lost, duplicated or reordered. A tunnel makes
// the first out of the second. A packet, with its numbers little-endian:
//
//   kind         1 byte
//   connection   4 bytes   the client counts up each time that it dials
//   number       8 bytes
//   payload
//
//   kind       number                           payload
//   datagram   its sequence, from 1             a message
//   segment    its place in the stream, from 0  the stream's next bytes
//   receipt    the first segment still missing  a bit for each of the window's that has come
//   reset      the newest connection known      none: the room does not hold this connection
//
// Play goes in datagrams. The stream carries only the handshake, the level and keep-alives.

#include <bitset>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "homing/embed.hpp"
#include "room/token_bucket.hpp"
#include "wire/bytes.hpp"

namespace homing {

struct TunnelPacket {
  enum class Kind : std::uint8_t { datagram = 1, segment, receipt, reset };

  static constexpr std::size_t kHeaderBytes = 13;

  /// Empty if the bytes cannot be a packet.
  static std::optional<TunnelPacket> read(Bytes bytes);

  Kind kind = Kind::datagram;
  std::uint32_t connection = 0;
  std::uint64_t number = 0;
  Bytes payload{};
};

/// Packets that wait for the game to take them.
class PacketQueue {
 public:
  /// If the game leaves this much untaken, further packets are lost.
  static constexpr std::size_t kMaxBytes = 64 << 20;

  /// Returns its length.
  std::size_t add(PeerId peer, const TunnelPacket& packet);
  void remove_all_for(PeerId peer);

  /// Valid until the next take().
  std::span<const Packet> take();

 private:
  struct Waiting {
    PeerId peer{};
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  std::vector<Waiting> waiting_;
  std::vector<std::uint8_t> waiting_bytes_;
  std::vector<Packet> taken_;
  std::vector<std::uint8_t> taken_bytes_;
};

/// One end of one connection.
class Tunnel {
 public:
  /// The most segments, and so receipt bits, that are under way.
  static constexpr std::size_t kWindow = 128;

  /// The stream, with its resends, keeps to `bytes_per_second`. `queue` must outlive it.
  Tunnel(PacketQueue& queue, PeerId peer, std::uint32_t connection, double bytes_per_second,
         Time now);

  /// Returns the packet's length.
  std::size_t send_datagram(Bytes message);

  /// The bytes leave in flush().
  void send_stream(Bytes bytes);

  /// Sends the segments and the receipt that are due. Returns how many bytes were resends.
  std::size_t flush(Time now);

  /// False for a datagram that has come before, or is too old to tell.
  bool is_new_datagram(std::uint64_t sequence);

  /// Appends to `stream` whatever the segment lets through in order.
  void receive_segment(const TunnelPacket& segment, std::vector<std::uint8_t>& stream);

  /// False if it is for more than was sent, and so for another tunnel that had this number.
  bool receive_receipt(const TunnelPacket& receipt);

  /// The bytes of the stream that the other end may still lack, roughly.
  [[nodiscard]] std::size_t backlog_bytes() const { return outgoing_.size() * kMaxPacketBytes; }
  [[nodiscard]] std::uint32_t connection() const { return connection_; }

 private:
  static constexpr std::size_t kDatagramMemory = 1024;

  struct Segment {
    std::vector<std::uint8_t> bytes;
    int sends = 0;
    Time sent_at{};
    bool has_arrived = false;
  };

  std::size_t send(TunnelPacket::Kind kind, std::uint64_t number, Bytes payload);
  void send_receipt();

  PacketQueue& queue_;
  PeerId peer_;
  std::uint32_t connection_;
  double bytes_per_second_;
  TokenBucket allowance_;
  Time now_;

  std::uint64_t datagrams_sent_ = 0;
  std::uint64_t newest_datagram_ = 0;
  std::bitset<kDatagramMemory> datagrams_seen_;  ///< Bit 0 is the newest.

  std::deque<Segment> outgoing_;
  std::uint64_t first_outgoing_ = 0;
  Duration round_trip_ = std::chrono::milliseconds(150);

  std::uint64_t first_missing_ = 0;
  std::map<std::uint64_t, std::vector<std::uint8_t>> early_;  ///< Within the window.
  bool owes_receipt_ = false;
  Time next_receipt_;
};

}  // namespace homing
