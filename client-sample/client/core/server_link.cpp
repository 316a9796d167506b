#include "client/core/server_link.hpp"

#include <algorithm>
#include <utility>

namespace homing {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

/// Without a byte from the server. A large level on a thin link may take much longer in all.
constexpr Duration kJoinTimeout = seconds(10);
constexpr Duration kRedialPause = milliseconds(250);

/// next_deadline() is never further off than kPollInterval, so a gap of kStall is the game's own.
constexpr Duration kPollInterval = milliseconds(250);
constexpr Duration kStall = seconds(1);
constexpr int kMaxJoinRetries = 3;

/// Keeps the stream's place in NATs, and shows whether it is still there to fall back to.
constexpr Duration kStreamPingInterval = seconds(2);

constexpr std::size_t kFullPingPadding = kMaxPacketBytes - 48;

constexpr VersionRange kThisBuildInPlain{.newest = {.protocol = kProtocolVersion}};

bool is_known(const Versions& chosen) {
  return chosen.protocol <= kProtocolVersion && chosen.layout <= kLayoutVersion &&
         chosen.motion <= kMotionVersion;
}

}  // namespace

ServerLink::ServerLink(const ClientOptions& options, ClientOutput& output, Listener& listener,
                       ClientStats& stats, Time now)
    : hello_{.versions = options.encoding == Encoding::compact ? kThisBuild : kThisBuildInPlain,
             .name = options.name,
             .room = options.room,
             .team = options.team,
             .token = options.token,
             .spectate = options.spectate,
             .mode = options.mode,
             .ship_class = options.ship_class},
      wanted_(options.transport),
      output_(output),
      listener_(listener),
      stats_(stats),
      dial_at_(now),
      gives_up_at_(Time::max()),
      polled_at_(now),
      probe_(now),
      udp_needed_by_(Time::max()) {}

void ServerLink::on_stream_opened(Time now) {
  allow_for_stall(now);
  const std::vector<std::uint8_t> frame = to_frame(hello_);
  stats_.bytes_sent += frame.size();
  output_.send_stream(frame);
}

void ServerLink::on_stream(Bytes bytes, Time now) {
  allow_for_stall(now);
  stats_.bytes_received += bytes.size();
  frames_.feed(bytes);
  while (has_stream_) {
    const std::optional<Bytes> frame = frames_.next();
    if (!frame) {
      break;
    }
    stream_heard_at_ = now;
    handle(*frame, Lane::stream, now);
  }
  // Part of a Welcome or of a mesh has come, and the rest may be slow.
  if (has_stream_ && !is_playing()) {
    dial_at_ = now;
    gives_up_at_ = std::max(gives_up_at_, now + kJoinTimeout);
  }
  if (has_stream_ && frames_.overflowed()) {
    close("bad_message", "the server sent a frame of over 1 MiB: is it a homing server?");
  }
}

void ServerLink::on_stream_closed(const std::string& reason, const std::string& message, Time now) {
  allow_for_stall(now);
  if (std::exchange(has_stream_, false)) {
    lose(reason, message, is_playing() ? Duration::zero() : kRedialPause, now);
  }
}

void ServerLink::on_datagram(const InboundDatagram& datagram, Time now) {
  if (!is_playing()) {
    return;
  }
  allow_for_stall(now);
  stats_.bytes_received += datagram.wire_bytes;
  if (!datagram.message.empty()) {
    datagrams_.newest = std::max(datagrams_.newest, datagram.sequence);
    datagrams_.received++;
  }
  handle(datagram.message, Lane::datagram, now);
}

void ServerLink::handle(Bytes bytes, Lane lane, Time now) {
  const fb::ServerMessage* message = reader_.read_from_server(bytes);
  if (message == nullptr) {
    stats_.dropped_messages++;
    return;
  }

  heard_at_ = now;
  const fb::Welcome* welcome = lane == Lane::stream ? message->body_as_Welcome() : nullptr;
  if (const fb::Goodbye* goodbye = message->body_as_Goodbye()) {
    handle_goodbye(*goodbye, now);
  } else if (welcome != nullptr && (!is_playing() || Tick{welcome->restarted()} > restarted_)) {
    handle_welcome(*welcome, now);
  } else if (const fb::MeshPiece* piece = message->body_as_MeshPiece()) {
    // Pieces still come after a mesh has been found elsewhere.
    if (is_downloading()) {
      handle_piece(*piece, now);
    }
  } else if (is_playing()) {
    handle_in_play(*message, lane, now);
  } else if (!is_downloading()) {
    stats_.dropped_messages++;
  }
}

void ServerLink::handle_goodbye(const fb::Goodbye& goodbye, Time now) {
  const auto reason = static_cast<CloseReason>(goodbye.reason());
  // The Hello of a resume that we gave up on may yet arrive, and take over from this one.
  const bool is_by_us = reason == CloseReason::replaced && abandoned_resumes_ > 0;
  abandoned_resumes_ -= is_by_us ? 1 : 0;
  const bool is_resuming = !is_playing() && hello_.resume_session != SessionId::none;
  if (is_by_us || (reason == CloseReason::timed_out && is_resuming)) {
    lose("unreachable", std::string(text_of(goodbye.text())), Duration::zero(), now);
    return;
  }
  const bool is_too_late = reason == CloseReason::timed_out || reason == CloseReason::cannot_resume;
  if (!is_too_late || !retry_join(now)) {
    close(name_of(reason), text_of(goodbye.text()));
  }
}

/// The stream's first Welcome, or a later one that tells of a restart.
void ServerLink::handle_welcome(const fb::Welcome& message, Time now) {
  if (!read_pending(message)) {
    close("bad_message", "the server described a room that cannot be played");
    return;
  }
  if (!std::exchange(is_welcomed_, true)) {
    open_session(pending_->welcome);
  }

  if (!pending_->download) {
    enter_room(nullptr, now);
  } else if (mesh_ && mesh_->hash == pending_->download->hash()) {
    enter_room(mesh_, now);
  } else {
    pending_->download->request_at_once();
    advance_download(now);
  }
}

/// False if the room cannot be played.
bool ServerLink::read_pending(const fb::Welcome& message) {
  std::optional<Welcome> welcome = read_welcome(message, hello_.known_room);
  if (!welcome || !is_known(welcome->versions)) {
    return false;
  }
  hello_.known_room = welcome->room_digest;

  std::optional<MeshDownload> download = pending_ ? std::move(pending_->download) : std::nullopt;
  if (!welcome->omits_room) {
    const fb::MeshName* name = message.room()->mesh();
    if (name == nullptr) {
      download.reset();
    } else if (!download || download->hash() != name->hash()) {
      download.emplace(*name);
    }
  } else if (pending_) {
    // What it leaves out is in the earlier Welcome, which the listener has not seen.
    welcome->room = std::move(pending_->welcome.room);
    welcome->room_name = std::move(pending_->welcome.room_name);
    welcome->omits_room = pending_->welcome.omits_room;
  }
  pending_ = {*std::move(welcome), std::move(download)};
  return !pending_->download || pending_->download->is_plausible();
}

void ServerLink::open_session(const Welcome& welcome) {
  const bool resumed = hello_.resume_session != SessionId::none;
  stats_.resumes += resumed || welcome.credentials.session == hello_.take_over.session ? 1 : 0;
  is_new_session_ = is_new_session_ || !resumed;
  status_.message.clear();

  hello_.resume_session = welcome.credentials.session;
  hello_.resume_key = welcome.credentials.resume_key;
  timeout_ = std::max(from_seconds(welcome.timeout_seconds), Duration(milliseconds(100)));
  grace_ = from_seconds(welcome.resume_seconds);
  output_.set_keys(welcome.credentials);
  datagrams_ = {};
}

void ServerLink::advance_download(Time now) {
  MeshDownload& download = *pending_->download;
  if (now < download.next_request()) {
    return;
  }
  if (auto mesh = output_.find_mesh(download.hash()); mesh && mesh->hash == download.hash()) {
    enter_room(std::move(mesh), now);
    return;
  }
  status_.state = is_playing() ? ClientState::resuming : status_.state;
  status_.level_progress = download.progress();
  udp_needed_by_ = Time::max();
  send_by(Lane::stream, download.write_request(fresh_builder(), now));
}

void ServerLink::handle_piece(const fb::MeshPiece& piece, Time now) {
  MeshDownload& download = *pending_->download;
  download.receive(piece);
  status_.level_progress = download.progress();
  if (!download.is_whole()) {
    return;
  }
  // Another client of this process may have just finished, and the two should hold one copy.
  std::shared_ptr<const LevelMesh> mesh = output_.find_mesh(download.hash());
  if (!mesh || mesh->hash != download.hash()) {
    mesh = std::move(download).unpack();
    if (!mesh) {
      close("bad_message", "the level that the server sent is not the one that it named");
      return;
    }
    output_.keep_mesh(mesh);
  }
  enter_room(std::move(mesh), now);
}

void ServerLink::enter_room(std::shared_ptr<const LevelMesh> mesh, Time now) {
  Welcome welcome = std::move(pending_->welcome);
  pending_.reset();
  if (!welcome.omits_room) {
    mesh_ = welcome.room.level.mesh = std::move(mesh);
  }
  if (!take_room(welcome)) {
    close("cannot_resume", "the room has changed since this client first joined it");
    return;
  }
  if (!is_playing()) {
    begin_playing(now);
  }
  listener_.on_welcome(welcome, std::exchange(is_new_session_, false), now);
}

/// False if the room has changed without a restart. The game may hold references into it.
bool ServerLink::take_room(const Welcome& welcome) {
  const std::uint64_t room = welcome.omits_room ? *room_ : digest_of({}, welcome.room);
  const bool has_restarted = room_ && welcome.restarted != restarted_;
  if (room_.value_or(room) != room && !has_restarted) {
    return false;
  }
  room_ = room;
  restarted_ = welcome.restarted;
  protocol_ = welcome.versions.protocol;

  status_.ship = welcome.ship;
  status_.room = welcome.omits_room ? status_.room : welcome.room_name;
  status_.encoding = welcome.versions.is_compact() ? Encoding::compact : Encoding::plain;
  status_.mode = welcome.mode;
  status_.restarts += has_restarted ? 1 : 0;
  return true;
}

void ServerLink::begin_playing(Time now) {
  status_.state = ClientState::playing;
  status_.transport = Transport::tcp;
  status_.level_progress = 1;
  probe_ = UdpProbe(now);
  heard_at_ = stream_heard_at_ = stream_pinged_at_ = now;
  if (wanted_ == Transport::udp && (is_new_session_ || udp_needed_by_ == Time::max())) {
    udp_needed_by_ = now + timeout_ + (is_new_session_ ? Duration::zero() : grace_);
  }
}

void ServerLink::handle_in_play(const fb::ServerMessage& message, Lane lane, Time now) {
  bool is_proof = false;
  bool is_full_sized = false;
  if (const fb::Update* update = message.body_as_Update()) {
    is_proof = listener_.on_update(*update, now);
    // What lay unread through a stall does not show that the session is still there.
    has_played_ = has_played_ || (is_proof && (!stalled_at_ || now - *stalled_at_ >= kStall));
  } else if (const fb::PathChallenge* challenge = message.body_as_PathChallenge()) {
    auto& builder = fresh_builder();
    send_by(Lane::datagram,
            finish_client_message(builder, fb::CreatePathResponse(builder, challenge->token())));
    probe_.ping_at_once(now);
  } else if (const fb::Pong* pong = message.body_as_Pong()) {
    is_proof = true;
    is_full_sized = bytes_of(pong->padding()).size() >= kFullPingPadding;
  } else {
    stats_.dropped_messages++;
  }

  if (is_proof && lane == Lane::datagram) {
    probe_.on_proof(is_full_sized, now);
    udp_needed_by_ = wanted_ == Transport::udp ? now + timeout_ + grace_ : Time::max();
    choose_transport(now);
  }
}

void ServerLink::note_progress(std::uint64_t parcels, Duration round_trip, Time now) {
  probe_.on_progress({parcels, datagrams_.newest - datagrams_.received, round_trip}, now);
}

// A game may load a level between two polls. The server was not asked meanwhile, so that time does
// not count against it.
void ServerLink::allow_for_stall(Time now) {
  const Duration gap = now - std::exchange(polled_at_, now);
  if (gap < kStall) {
    return;
  }
  stalled_at_ = now;
  const Duration excused = gap - kPollInterval;
  for (Time* deadline : {&gives_up_at_, &udp_needed_by_}) {
    *deadline = *deadline == Time::max() ? *deadline : *deadline + excused;
  }
  if (has_stream_) {
    dial_at_ += excused;
  }
}

// The server has given up on a join that the game left unattended. Nothing is lost by starting
// over.
bool ServerLink::retry_join(Time now) {
  if (has_played_ || !std::exchange(stalled_at_, std::nullopt) ||
      join_retries_ == kMaxJoinRetries) {
    return false;
  }
  join_retries_++;
  hang_up(false);
  hello_.resume_session = SessionId::none;
  status_ = {.room = status_.room, .restarts = status_.restarts};
  dial_at_ = now;
  gives_up_at_ = Time::max();
  udp_needed_by_ = Time::max();
  return true;
}

void ServerLink::keep_to_plain() {
  hello_.versions.oldest.motion = 0;
  status_.encoding = Encoding::plain;
}

void ServerLink::advance(Time now) {
  allow_for_stall(now);
  if (status_.state == ClientState::closed) {
    return;
  }
  if (now >= udp_needed_by_) {
    leave();
    status_.close_reason = "unreachable";
    status_.message = "the server does not answer over UDP: is that port open too?";
  } else if (is_playing()) {
    advance_playing(now);
  } else if (is_downloading()) {
    advance_download(now);
  }
  if (status_.state == ClientState::connecting || status_.state == ClientState::resuming) {
    advance_dialling(now);
  }
}

void ServerLink::advance_dialling(Time now) {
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

void ServerLink::advance_playing(Time now) {
  if (now - heard_at_ >= timeout_ || now - stream_heard_at_ >= 2 * timeout_ + kStreamPingInterval) {
    lose("unreachable", "the server stopped answering", Duration::zero(), now);
    return;
  }

  choose_transport(now);
  if (wanted_ != Transport::tcp && now >= probe_.next_ping()) {
    probe_.on_ping(now);
    ping(Lane::datagram, probe_.needs_full_ping(now));
  }
  if (now - std::max(stream_pinged_at_, stream_heard_at_) >= kStreamPingInterval) {
    stream_pinged_at_ = now;
    ping(Lane::stream, false);
  }
}

void ServerLink::choose_transport(Time now) {
  const bool stays = wanted_ == Transport::udp && status_.transport == Transport::udp;
  status_.transport = stays || probe_.works(now) ? Transport::udp : Transport::tcp;
}

// While playing, commands are sent often enough for every timer here.
Time ServerLink::next_deadline() const {
  if (status_.state == ClientState::closed || is_playing()) {
    return Time::max();
  }
  return std::min({polled_at_ + kPollInterval, gives_up_at_, udp_needed_by_,
                   is_downloading() ? pending_->download->next_request() : Time::max(),
                   has_stream_ ? dial_at_ + kJoinTimeout : dial_at_});
}

flatbuffers::FlatBufferBuilder& ServerLink::fresh_builder() {
  builder_.Clear();
  return builder_;
}

void ServerLink::ping(Lane lane, bool full_sized) {
  static constexpr std::array<std::uint8_t, kFullPingPadding> kPadding{};
  // Even a small ping must be as long as the challenge that it may call for.
  constexpr std::size_t kSmallPingPadding = 16;
  auto& builder = fresh_builder();
  const auto padding =
      builder.CreateVector(kPadding.data(), full_sized ? kFullPingPadding : kSmallPingPadding);
  send_by(lane, finish_client_message(builder, fb::CreatePing(builder, padding)));
}

void ServerLink::send(Bytes message) {
  const bool is_on_udp = wanted_ == Transport::udp || status_.transport == Transport::udp;
  send_by(is_on_udp ? Lane::datagram : Lane::stream, message);
}

void ServerLink::send_by(Lane lane, Bytes message) {
  if (lane == Lane::datagram) {
    stats_.bytes_sent += output_.send_datagram(message);
  } else {
    put_in_frame(message, frame_);
    stats_.bytes_sent += frame_.size();
    output_.send_stream(frame_);
  }
}

void ServerLink::drop(Duration pause, Time now) {
  if (is_welcomed_) {
    lose("unreachable", "the connection was dropped", pause, now);
    gives_up_at_ = std::max(gives_up_at_, dial_at_ + kJoinTimeout);
  }
}

void ServerLink::leave() {
  if (is_welcomed_) {
    // By both ways, since the stream may have died unnoticed.
    auto& builder = fresh_builder();
    const Bytes message = finish_client_message(builder, fb::CreateLeave(builder));
    send_by(Lane::stream, message);
    if (status_.transport == Transport::udp) {
      send_by(Lane::datagram, message);
    }
  }
  if (status_.state != ClientState::closed) {
    hang_up(true);
    close("left", "you left");
  }
}

void ServerLink::hang_up(bool flush) {
  is_welcomed_ = false;
  if (std::exchange(has_stream_, false)) {
    output_.close_stream(flush);
  }
}

void ServerLink::lose(const std::string& reason, const std::string& message, Duration pause,
                      Time now) {
  if (hello_.resume_session == SessionId::none || reason == "untrusted") {
    if (reason == "untrusted" || !retry_join(now)) {
      close(reason, message);
    }
    return;
  }

  if (is_welcomed_) {
    gives_up_at_ = now + timeout_ + grace_;
  }
  hang_up(false);
  // One that is cut off in its first download resumes too, but has no room to show yet.
  status_.state = is_playing() ? ClientState::resuming : status_.state;
  status_.message = message;
  dial_at_ = now + pause;
}

void ServerLink::close(std::string_view reason, std::string_view message) {
  hang_up(false);
  status_.state = ClientState::closed;
  status_.close_reason = reason;
  status_.message = message;
}

}  // namespace homing
