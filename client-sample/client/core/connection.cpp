#include "client/core/connection.hpp"

#include "motion/swarm.hpp"

namespace homing {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr Duration kJoinTimeout = seconds(10);
constexpr Duration kRedialPause = milliseconds(250);

/// Keeps the stream's place in NATs, and shows whether it is still there to fall back to.
constexpr Duration kStreamPingInterval = seconds(2);

constexpr std::size_t kFullPingPadding = kMaxSealedMessageBytes - 48;

}  // namespace

Connection::Connection(const ClientOptions& options, ClientOutput& output, Listener& listener,
                       ClientStats& stats, Time now)
    : hello_{.versions = options.encoding == Encoding::compact
                             ? VersionRange{kFirstVersions, kNewestVersions}
                             : VersionRange{},
             .name = options.name,
             .room = options.room,
             .team = options.team,
             .token = options.token,
             .spectate = options.spectate},
      wanted_(options.transport),
      output_(output),
      listener_(listener),
      stats_(stats),
      dial_at_(now),
      gives_up_at_(Time::max()),
      udp_needed_by_(Time::max()) {}

void Connection::on_stream_opened(Time /*now*/) {
  const std::vector<std::uint8_t> frame = to_frame(hello_);
  stats_.bytes_sent += frame.size();
  output_.send_stream(frame);
}

void Connection::on_stream(Bytes bytes, Time now) {
  stats_.bytes_received += bytes.size();
  frames_.feed(bytes);
  while (has_stream_) {
    const std::optional<Bytes> frame = frames_.next();
    if (!frame) {
      break;
    }
    stream_heard_at_ = now;
    handle(*frame, false, now);
  }
  if (has_stream_ && frames_.overflowed()) {
    close("bad_message", "the server sent a frame of over 1 MiB: is it a homing server?");
  }
}

void Connection::on_stream_closed(const std::string& reason, const std::string& message, Time now) {
  if (std::exchange(has_stream_, false)) {
    lose(reason, message, is_playing() ? Duration::zero() : kRedialPause, now);
  }
}

void Connection::on_datagram(Bytes datagram, Time now) {
  if (!is_playing()) {
    return;
  }
  stats_.bytes_received += datagram.size();
  DatagramBuffer buffer;
  const auto result = keys_->opener.open(datagram, buffer);
  if (const auto* opened = std::get_if<Opened>(&result)) {
    handle(opened->message, true, now);
  } else {
    stats_.dropped_messages++;
  }
}

void Connection::handle(Bytes bytes, bool by_udp, Time now) {
  const fb::ServerMessage* message = reader_.read_from_server(bytes);
  if (message == nullptr) {
    stats_.dropped_messages++;
    return;
  }

  heard_at_ = now;
  if (const fb::Goodbye* goodbye = message->body_as_Goodbye()) {
    // The Hello of a resume that we gave up on may yet arrive, and take over from this one.
    if (goodbye->reason() == fb::CloseReason::Replaced && abandoned_resumes_ > 0) {
      abandoned_resumes_--;
      lose("unreachable", std::string(text_of(goodbye->text())), Duration::zero(), now);
    } else {
      close(name_of(static_cast<CloseReason>(goodbye->reason())), text_of(goodbye->text()));
    }
  } else if (is_playing()) {
    handle_in_play(*message, by_udp, now);
  } else if (const fb::Welcome* welcome = message->body_as_Welcome()) {
    handle_welcome(*welcome, now);
  } else {
    stats_.dropped_messages++;
  }
}

void Connection::handle_welcome(const fb::Welcome& message, Time now) {
  const std::optional<Welcome> welcome = read_welcome(message);
  if (!welcome) {
    close("bad_message", "the server described a room that cannot be played");
    return;
  }

  const bool resumed = status_.state == ClientState::resuming;
  stats_.resumes += resumed ? 1 : 0;
  status_ = {.state = ClientState::playing,
             .ship = welcome->ship,
             .room = welcome->room_name,
             .encoding = welcome->versions.is_compact() ? Encoding::compact : Encoding::plain};

  hello_.resume_session = welcome->credentials.session;
  hello_.resume_key = welcome->credentials.resume_key;
  timeout_ = std::max(from_seconds(welcome->timeout_seconds), Duration(milliseconds(100)));
  grace_ = from_seconds(welcome->resume_seconds);
  keys_.emplace(welcome->credentials, now);
  stream_pinged_at_ = now;
  if (wanted_ == Transport::udp && !resumed) {
    udp_needed_by_ = now + timeout_;
  }
  listener_.on_welcome(*welcome, now);
}

void Connection::handle_in_play(const fb::ServerMessage& message, bool by_udp, Time now) {
  bool is_proof = false;
  bool is_full_sized = false;
  if (const fb::Update* update = message.body_as_Update()) {
    is_proof = listener_.on_update(*update, now);
  } else if (const fb::PathChallenge* challenge = message.body_as_PathChallenge()) {
    auto& builder = fresh_builder();
    send_by(true,
            finish_client_message(builder, fb::CreatePathResponse(builder, challenge->token())));
    keys_->probe.ping_at_once(now);
  } else if (const fb::Pong* pong = message.body_as_Pong()) {
    is_proof = true;
    is_full_sized = bytes_of(pong->padding()).size() >= kFullPingPadding;
  } else {
    stats_.dropped_messages++;
  }

  if (is_proof && by_udp) {
    keys_->probe.on_proof(is_full_sized, now);
    udp_needed_by_ = wanted_ == Transport::udp ? now + timeout_ + grace_ : Time::max();
    choose_transport(now);
  }
}

void Connection::note_progress(std::uint64_t parcels, Duration round_trip, Time now) {
  keys_->probe.on_progress({parcels, opener().newest_sequence() - opener().opened(), round_trip},
                           now);
}

void Connection::advance(Time now) {
  if (status_.state == ClientState::closed) {
    return;
  }
  if (now >= udp_needed_by_) {
    leave();
    status_.close_reason = "unreachable";
    status_.message = "the server does not answer over UDP: is that port open too?";
  } else if (is_playing()) {
    advance_playing(now);
  }
  if (status_.state == ClientState::connecting || status_.state == ClientState::resuming) {
    advance_dialling(now);
  }
}

void Connection::advance_dialling(Time now) {
  if (now >= gives_up_at_) {
    close("unreachable", "could not resume in time: " + status_.message);
  } else if (has_stream_ && now - dial_at_ >= kJoinTimeout) {
    abandoned_resumes_++;
    lose("unreachable", "the server did not answer within 10 s", kRedialPause, now);
  } else if (!has_stream_ && now >= dial_at_) {
    has_stream_ = true;
    dial_at_ = now;
    frames_ = FrameReader(kMaxServerFrameBytes);
    output_.open_stream();
  }
}

void Connection::advance_playing(Time now) {
  if (now - heard_at_ >= timeout_ || now - stream_heard_at_ >= 2 * timeout_ + kStreamPingInterval) {
    lose("unreachable", "the server stopped answering", Duration::zero(), now);
    return;
  }

  choose_transport(now);
  if (wanted_ != Transport::tcp && now >= keys_->probe.next_ping()) {
    keys_->probe.on_ping(now);
    ping(true, keys_->probe.needs_full_ping(now));
  }
  if (now - std::max(stream_pinged_at_, stream_heard_at_) >= kStreamPingInterval) {
    stream_pinged_at_ = now;
    ping(false, false);
  }
}

void Connection::choose_transport(Time now) {
  const bool stays = wanted_ == Transport::udp && status_.transport == Transport::udp;
  status_.transport = stays || keys_->probe.works(now) ? Transport::udp : Transport::tcp;
}

// While playing, commands are sent often enough for every timer here.
Time Connection::next_deadline() const {
  if (status_.state == ClientState::closed || is_playing()) {
    return Time::max();
  }
  return std::min({gives_up_at_, udp_needed_by_, has_stream_ ? dial_at_ + kJoinTimeout : dial_at_});
}

flatbuffers::FlatBufferBuilder& Connection::fresh_builder() {
  builder_.Clear();
  return builder_;
}

void Connection::ping(bool by_udp, bool full_sized) {
  static constexpr std::array<std::uint8_t, kFullPingPadding> kPadding{};
  // Even a small ping must be as long as the challenge that it may call for.
  constexpr std::size_t kSmallPingPadding = 16;
  auto& builder = fresh_builder();
  const auto padding =
      builder.CreateVector(kPadding.data(), full_sized ? kFullPingPadding : kSmallPingPadding);
  send_by(by_udp, finish_client_message(builder, fb::CreatePing(builder, padding)));
}

void Connection::send(Bytes message) {
  send_by(wanted_ == Transport::udp || status_.transport == Transport::udp, message);
}

void Connection::send_by(bool udp, Bytes message) {
  if (udp) {
    DatagramBuffer buffer;
    const Bytes datagram = keys_->sealer.seal(message, buffer);
    stats_.bytes_sent += datagram.size();
    output_.send_datagram(datagram);
  } else {
    put_in_frame(message, frame_);
    stats_.bytes_sent += frame_.size();
    output_.send_stream(frame_);
  }
}

void Connection::drop(Duration pause, Time now) {
  if (is_playing()) {
    lose("unreachable", "the connection was dropped", pause, now);
    gives_up_at_ = std::max(gives_up_at_, dial_at_ + kJoinTimeout);
  }
}

void Connection::leave() {
  if (is_playing()) {
    // By both ways, since the stream may have died unnoticed.
    auto& builder = fresh_builder();
    const Bytes message = finish_client_message(builder, fb::CreateLeave(builder));
    send_by(false, message);
    if (status_.transport == Transport::udp) {
      send_by(true, message);
    }
  }
  if (status_.state != ClientState::closed) {
    hang_up(true);
    close("left", "you left");
  }
}

void Connection::hang_up(bool flush) {
  if (std::exchange(has_stream_, false)) {
    output_.close_stream(flush);
  }
}

void Connection::lose(const std::string& reason, const std::string& message, Duration pause,
                      Time now) {
  if (status_.state == ClientState::connecting || reason == "untrusted") {
    close(reason, message);
    return;
  }

  hang_up(false);
  if (is_playing()) {
    gives_up_at_ = now + timeout_ + grace_;
  }
  status_.state = ClientState::resuming;
  status_.message = message;
  dial_at_ = now + pause;
}

void Connection::close(std::string_view reason, std::string_view message) {
  hang_up(false);
  status_.state = ClientState::closed;
  status_.close_reason = reason;
  status_.message = message;
}

}  // namespace homing
