#include "embed/tunnel.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

namespace homing {
namespace {

using std::chrono::milliseconds;

static_assert(TunnelPacket::kHeaderBytes + kMaxPacketBytes <= kMaxEmbeddedPacketBytes);

constexpr Duration kReceiptInterval = milliseconds(20);

/// A receipt waits for the other end's next frame.
constexpr Duration kReceiptDelay = milliseconds(60);

/// Each resend of a segment waits longer, up to this.
constexpr Duration kLongestResendWait = milliseconds(1000);

}  // namespace

std::optional<TunnelPacket> TunnelPacket::read(Bytes bytes) {
  if (bytes.size() < kHeaderBytes || bytes.size() > kHeaderBytes + kMaxPacketBytes ||
      Kind{bytes[0]} < Kind::datagram || Kind{bytes[0]} > Kind::reset) {
    return std::nullopt;
  }
  return TunnelPacket{Kind{bytes[0]}, load_little_endian<std::uint32_t>(bytes.subspan(1)),
                      load_little_endian<std::uint64_t>(bytes.subspan(5)),
                      bytes.subspan(kHeaderBytes)};
}

std::size_t PacketQueue::add(PeerId peer, const TunnelPacket& packet) {
  assert(packet.payload.size() <= kMaxPacketBytes);
  std::array<std::uint8_t, TunnelPacket::kHeaderBytes> header{
      static_cast<std::uint8_t>(packet.kind)};
  store_little_endian(packet.connection, std::span(header).subspan(1));
  store_little_endian(packet.number, std::span(header).subspan(5));

  const Waiting added{peer, waiting_bytes_.size(), header.size() + packet.payload.size()};
  if (added.offset + added.size <= kMaxBytes) {
    waiting_bytes_.insert(waiting_bytes_.end(), header.begin(), header.end());
    waiting_bytes_.insert(waiting_bytes_.end(), packet.payload.begin(), packet.payload.end());
    waiting_.push_back(added);
  }
  return added.size;
}

void PacketQueue::remove_all_for(PeerId peer) {
  std::erase_if(waiting_, [peer](const Waiting& packet) { return packet.peer == peer; });
}

std::span<const Packet> PacketQueue::take() {
  taken_bytes_.swap(waiting_bytes_);
  taken_.clear();
  for (const Waiting& packet : waiting_) {
    taken_.push_back({packet.peer, Bytes(taken_bytes_).subspan(packet.offset, packet.size)});
  }
  waiting_.clear();
  waiting_bytes_.clear();
  return taken_;
}

Tunnel::Tunnel(PacketQueue& queue, PeerId peer, std::uint32_t connection, double bytes_per_second,
               Time now)
    : queue_(queue),
      peer_(peer),
      connection_(connection),
      bytes_per_second_(bytes_per_second),
      allowance_(kMaxPacketBytes, now),
      now_(now),
      next_receipt_(now) {}

std::size_t Tunnel::send(TunnelPacket::Kind kind, std::uint64_t number, Bytes payload) {
  return queue_.add(peer_, {kind, connection_, number, payload});
}

std::size_t Tunnel::send_datagram(Bytes message) {
  return send(TunnelPacket::Kind::datagram, ++datagrams_sent_, message);
}

void Tunnel::send_stream(Bytes bytes) {
  while (!bytes.empty()) {
    if (outgoing_.empty() || outgoing_.back().sends > 0 ||
        outgoing_.back().bytes.size() == kMaxPacketBytes) {
      outgoing_.emplace_back();
    }
    std::vector<std::uint8_t>& last = outgoing_.back().bytes;
    const Bytes part = bytes.first(std::min(bytes.size(), kMaxPacketBytes - last.size()));
    last.insert(last.end(), part.begin(), part.end());
    bytes = bytes.subspan(part.size());
  }
}

std::size_t Tunnel::flush(Time now) {
  now_ = now;
  if (owes_receipt_ && now >= next_receipt_) {
    send_receipt();
  }

  allowance_.refill(now, bytes_per_second_, bytes_per_second_ / 20);
  const Duration first_wait = round_trip_ * 5 / 4 + kReceiptDelay;
  std::size_t resent = 0;
  for (std::size_t i = 0; i < std::min(outgoing_.size(), kWindow) && allowance_.tokens() > 0; ++i) {
    Segment& segment = outgoing_[i];
    const Duration wait =
        std::min(first_wait * segment.sends, std::max(first_wait, kLongestResendWait));
    if (segment.has_arrived || (segment.sends > 0 && now - segment.sent_at < wait)) {
      continue;
    }
    const std::size_t size = send(TunnelPacket::Kind::segment, first_outgoing_ + i, segment.bytes);
    allowance_.spend(static_cast<double>(size));
    resent += segment.sends++ > 0 ? size : 0;
    segment.sent_at = now;
  }
  return resent;
}

void Tunnel::send_receipt() {
  std::array<std::uint8_t, kWindow / 8> bits{};
  for (const auto& [number, bytes] : early_) {
    bits[(number - first_missing_) / 8] |= 1U << ((number - first_missing_) % 8);
  }
  send(TunnelPacket::Kind::receipt, first_missing_, early_.empty() ? Bytes() : bits);
  owes_receipt_ = false;
  next_receipt_ = now_ + kReceiptInterval;
}

bool Tunnel::is_new_datagram(std::uint64_t sequence) {
  if (sequence > newest_datagram_) {
    datagrams_seen_ <<= std::min<std::uint64_t>(sequence - newest_datagram_, kDatagramMemory);
    newest_datagram_ = sequence;
  }
  const std::uint64_t age = newest_datagram_ - sequence;
  if (age >= kDatagramMemory || datagrams_seen_[age]) {
    return false;
  }
  datagrams_seen_[age] = true;
  return true;
}

void Tunnel::receive_segment(const TunnelPacket& segment, std::vector<std::uint8_t>& stream) {
  owes_receipt_ = true;
  if (segment.number >= first_missing_ && segment.number - first_missing_ < kWindow) {
    early_.try_emplace(segment.number, segment.payload.begin(), segment.payload.end());
  }
  for (; !early_.empty() && early_.begin()->first == first_missing_; ++first_missing_) {
    stream.insert(stream.end(), early_.begin()->second.begin(), early_.begin()->second.end());
    early_.erase(early_.begin());
  }
}

bool Tunnel::receive_receipt(const TunnelPacket& receipt) {
  if (receipt.number > first_outgoing_ + outgoing_.size()) {
    return false;
  }
  for (std::size_t i = 0; i < std::min(outgoing_.size(), kWindow); ++i) {
    Segment& segment = outgoing_[i];
    const std::uint64_t bit = first_outgoing_ + i - receipt.number;
    const bool is_named =
        first_outgoing_ + i < receipt.number ||
        (bit / 8 < receipt.payload.size() && (receipt.payload[bit / 8] >> (bit % 8) & 1U) != 0);
    if (is_named && segment.sends > 0 && !std::exchange(segment.has_arrived, true)) {
      // After a resend it is not known which copy came, so the wait can only have been too short.
      const Duration sample = segment.sends == 1 ? now_ - segment.sent_at : round_trip_ * 5 / 4;
      round_trip_ = std::min(round_trip_ + (sample - round_trip_) / 8, kLongestResendWait);
    }
  }
  for (; !outgoing_.empty() && outgoing_.front().has_arrived; ++first_outgoing_) {
    outgoing_.pop_front();
  }
  return true;
}

}  // namespace homing
