#include "embed/peer.hpp"

namespace homing {
namespace {

constexpr double kPeerPacketsPerSecond = 400;

/// A new connection costs a Welcome, so it counts as this many packets.
constexpr double kPacketsPerConnection = 100;

constexpr Duration kLongestClosing = std::chrono::seconds(5);

/// More than the longest Welcome and a window of the level. Only a client that does not
/// acknowledge the stream gets this far behind.
constexpr std::size_t kMaxStreamBacklogBytes = 4 << 20;

}  // namespace

struct Peer::Connection {
  /// Returns the bytes to charge for it.
  std::size_t send(Bytes message, Lane lane) {
    if (lane == Lane::datagram) {
      return tunnel.send_datagram(message);
    }
    std::vector<std::uint8_t> frame;
    put_in_frame(message, frame);
    tunnel.send_stream(frame);
    return TunnelPacket::kHeaderBytes + frame.size();
  }

  class SessionLink final : public Link {
   public:
    explicit SessionLink(std::shared_ptr<Connection> connection) : to_(std::move(connection)) {}

    std::size_t send(Bytes message, Lane lane) override {
      return to_->send(message, lane) + std::exchange(to_->uncharged_bytes, 0);
    }
    [[nodiscard]] bool carries_datagrams() const override { return true; }
    void close() override { to_->is_closing = true; }

   private:
    std::shared_ptr<Connection> to_;
  };

  Tunnel tunnel;
  Time open_at;  ///< When it was last seen not to be closing.
  FrameReader frames{kMaxClientFrameBytes};
  std::size_t uncharged_bytes = 0;  ///< Pongs and resends. The room's next send pays for them.
  bool is_greeted = false;
  bool is_closing = false;
};

Peer::Peer(Shared& shared, PeerId id, ShipId ship, Time now)
    : shared_(shared), id_(id), ship_(ship), packets_allowed_(kPeerPacketsPerSecond, now) {}

Peer::~Peer() {
  end_session();
  shared_.packets.remove_all_for(id_);
}

void Peer::receive(Bytes bytes, Time now) {
  using Kind = TunnelPacket::Kind;
  packets_allowed_.refill(now, kPeerPacketsPerSecond, kPeerPacketsPerSecond);
  const std::optional<TunnelPacket> packet = TunnelPacket::read(bytes);
  if (!packet || packets_allowed_.tokens() < 1) {
    return;
  }
  packets_allowed_.spend(1);

  if (packet->kind == Kind::segment && packet->number == 0 &&
      packet->connection > newest_connection_) {
    open(packet->connection, now);
  }
  if (!connection_ || packet->connection != newest_connection_) {
    shared_.packets.add(id_, {Kind::reset, packet->connection, newest_connection_});
  } else if (packet->kind == Kind::receipt) {
    connection_->tunnel.receive_receipt(*packet);
  } else if (packet->kind == Kind::segment) {
    receive_stream(*packet, now);
  } else if (packet->kind == Kind::datagram && connection_->is_greeted &&
             connection_->tunnel.is_new_datagram(packet->number)) {
    deliver(packet->payload, Lane::datagram, now);
  }
}

void Peer::open(std::uint32_t number, Time now) {
  packets_allowed_.spend(kPacketsPerConnection);
  if (session_ != nullptr) {
    session_->drop(CloseReason::timed_out, now);
  }
  newest_connection_ = number;
  connection_ = std::make_shared<Connection>(
      Connection{.tunnel = {shared_.packets, id_, number, shared_.stream_bytes_per_second, now},
                 .open_at = now});
}

void Peer::receive_stream(const TunnelPacket& segment, Time now) {
  Connection& connection = *connection_;
  std::vector<std::uint8_t> stream;
  connection.tunnel.receive_segment(segment, stream);
  connection.frames.feed(stream);
  while (const std::optional<Bytes> frame = connection.frames.next()) {
    if (std::exchange(connection.is_greeted, true)) {
      packets_allowed_.spend(1);
      deliver(*frame, Lane::stream, now);
    } else {
      greet(*frame, now);
    }
  }
}

// The game has said who this is, so of the Hello only the versions and the resuming count.
void Peer::greet(Bytes frame, Time now) {
  auto link = std::make_unique<Connection::SessionLink>(connection_);
  const std::optional<Hello> hello = read_hello(frame);
  const bool resumes = hello && hello->resume_session != SessionId::none;
  if (!hello || (resumes && (session_ == nullptr || session_->ended()))) {
    send_handshake(*link, hello
                              ? Goodbye{CloseReason::cannot_resume, "the room has no such session"}
                              : Goodbye{CloseReason::bad_message, "a Hello must come first"});
    link->close();
    return;
  }

  Arrival arrival{std::move(link), hello->versions, hello->known_room, {.session = SessionId{1}}};
  if (resumes) {
    shared_.room.resume(*session_, std::move(arrival), now);
  } else {
    end_session();
    session_ = &shared_.room.attach(std::move(arrival), ship_, now);
  }
}

void Peer::deliver(Bytes bytes, Lane lane, Time now) {
  Connection& connection = *connection_;
  const fb::ClientMessage* message = shared_.reader.read_from_client(bytes);
  if (message == nullptr || connection.is_closing) {
    return;
  }
  // A client that pings past its budget stops the room's sending, and then gets no more pongs.
  if (const fb::Ping* ping = message->body_as_Ping();
      ping != nullptr && connection.uncharged_bytes < 4 * kMaxDatagramBytes) {
    const Bytes padding = bytes_of(ping->padding());
    flatbuffers::FlatBufferBuilder builder;
    const auto echoed =
        builder.CreateVector(padding.data(), std::min(padding.size(), kMaxPacketBytes - 48));
    connection.uncharged_bytes +=
        connection.send(finish_server_message(builder, fb::CreatePong(builder, echoed)), lane);
  }
  session_->receive(*message, lane, now);
}

void Peer::flush(Time now) {
  if (!connection_) {
    return;
  }
  Connection& connection = *connection_;
  connection.uncharged_bytes += connection.tunnel.flush(now);

  const std::size_t backlog = connection.tunnel.backlog_bytes();
  if (backlog > kMaxStreamBacklogBytes && !connection.is_closing) {
    session_->drop(CloseReason::too_slow, now);
  }
  if (!connection.is_closing) {
    connection.open_at = now;
  } else if (backlog == 0 || now - connection.open_at > kLongestClosing) {
    connection_.reset();
  }
}

void Peer::end_session() {
  if (session_ != nullptr) {
    shared_.room.detach(*std::exchange(session_, nullptr));
  }
}

}  // namespace homing
