#include "session/session.hpp"

#include <array>

#include "wire/convert.hpp"
#include "wire/parcel_receipts.hpp"

namespace homing {
namespace {

/// News that has waited this long is no longer worth catching up on.
constexpr double kLongestBacklogSeconds = 2;
constexpr double kMaxBacklogBytes = 8 << 20;

/// An answer rides with the snapshot that holds its launch, unless snapshots are rarer than this.
constexpr int kSnapshotRateToCarryAnswers = 20;

}  // namespace

Session::Session(const Ticket& ticket, ShipId ship, const Arena& arena, Wiring& wiring, Time now)
    : id_(ticket.credentials.session),
      ship_(ship),
      compact_(ticket.agreement.versions.is_compact()),
      arena_(arena),
      wiring_(wiring),
      shots_(ship, wiring),
      outbox_(wiring.packer.memory()),
      feed_(ship, ticket.agreement.versions.is_compact(),
            ticket.spectator ? 0 : wiring.settings.view_radius) {
  connect(ticket, now);
}

void Session::resume(const Ticket& ticket, Time now) {
  if (channel_) {
    channel_->send_frame(
        to_frame(Goodbye{CloseReason::replaced, "the session was resumed on another connection"}));
    close_connection();
  }
  wiring_.stats.resumes++;
  outbox_.resend_all();
  connect(ticket, now);
}

void Session::connect(const Ticket& ticket, Time now) {
  connection_ = ticket.connection;
  channel_.emplace(ticket, arena_.tick(), wiring_, now);
  channel_->send_frame(
      to_frame(Welcome{.credentials = ticket.credentials,
                       .ship = ship_,
                       .tick = arena_.tick(),
                       .versions = compact_ ? kNewestVersions : kPlainVersions,
                       .room_name = ticket.room,
                       .room = wiring_.settings.game.room,
                       .timeout_seconds = wiring_.settings.session.timeout_seconds,
                       .resume_seconds = wiring_.settings.session.resume_seconds}));
}

void Session::close_connection() {
  wiring_.output.close_stream(connection_);
  channel_.reset();
  inputs_.let_go();
  restart_feed();
}

void Session::drop(CloseReason reason, Time now) {
  if (channel_) {
    close_connection();
    wiring_.stats.drops++;
    dropped_at_ = now;
    dropped_for_ = reason;
  }
}

void Session::end(const Goodbye& goodbye) {
  if (channel_) {
    channel_->send_frame(to_frame(goodbye));
    close_connection();
  }
  ended_ = ended_.value_or(goodbye.reason);
}

void Session::notify(std::string_view text) {
  wiring_.parcels.clear();
  wiring_.packer.pack_notice(text, wiring_.parcels);
  outbox_.post(wiring_.parcels);
}

void Session::prefetch() const {
  constexpr std::size_t kCacheLine = 64;
  const auto* last = reinterpret_cast<const char*>(&inputs_);
  for (const auto* line = reinterpret_cast<const char*>(this); line < last; line += kCacheLine) {
    __builtin_prefetch(line);
  }
  __builtin_prefetch(last);
}

void Session::receive_stream(Bytes message, Time now) {
  const fb::ClientMessage* verified = channel_->receive_stream(message, now);
  if (const std::optional<Goodbye> offence = channel_->offence()) {
    end(*offence);
  } else {
    handle(verified, false, now);
  }
}

void Session::receive_datagram(const Route& route, Bytes datagram, Time now) {
  handle(channel_->receive_datagram(route, datagram, now), true, now);
}

void Session::handle(const fb::ClientMessage* message, bool by_udp, Time now) {
  if (message == nullptr) {
    return;
  }
  if (const fb::Commands* commands = message->body_as_Commands()) {
    handle_commands(*commands, by_udp, now);
  } else if (message->body_as_Leave() != nullptr) {
    end({CloseReason::left, "you left"});
  } else {
    wiring_.stats.dropped.unknown_message++;
  }
}

void Session::handle_commands(const fb::Commands& commands, bool by_udp, Time now) {
  const bool is_newest = channel_->take_commands(commands, by_udp, now);
  outbox_.acknowledge(commands.parcels_received(), bytes_of(commands.parcels_ahead()));
  inputs_.receive(commands, is_newest, arena_.tick());

  // A client that does not take its answers may not pile up more of them.
  if (outbox_.waiting_personal_parcels() < kParcelWindow) {
    shots_.receive(commands);
  }

  // At most once a second, since starting again costs far more than asking for it.
  const bool may_restart = arena_.tick() - feed_.started() >= wiring_.settings.game.room.tick_rate;
  if (compact_ && may_restart && !feed_.is_starting() &&
      Tick{commands.broken_block()} >= feed_.started()) {
    wiring_.stats.stream_restarts++;
    restart_feed();
  }
}

void Session::restart_feed() {
  outbox_.cancel_world_news();
  feed_.restart();
  parts_left_ = 0;
}

void Session::steer_and_fire(Match& match) {
  if (ship_ != ShipId::none) {
    match.steer(ship_, inputs_.take(arena_.tick() + 1));
  }
  shots_.fire_due(match);
}

void Session::post_snapshot(Broadcast& broadcast) {
  if (!channel_) {
    return;
  }
  owes_status_ = true;
  shots_.post_answers(outbox_);
  shots_.post_ends(outbox_);

  const double rate = channel_->bytes_per_second();
  const auto limit =
      static_cast<std::size_t>(std::min(rate * kLongestBacklogSeconds, kMaxBacklogBytes));
  if (!feed_.is_starting() && outbox_.waiting_bytes() > limit + backlog_at_start_) {
    wiring_.stats.stream_restarts++;
    restart_feed();
  }

  const bool starts = feed_.is_starting();
  if (starts && !channel_->is_window_open()) {
    return;
  }

  // What is unsent of the last snapshot is stale, and this one takes its place.
  snapshot_ = feed_.post(broadcast, rate, outbox_);
  parts_left_ = snapshot_ != nullptr ? snapshot_->parts() : 0;
  if (starts || outbox_.waiting_bytes() < backlog_at_start_) {
    backlog_at_start_ = outbox_.waiting_bytes();
  }
}

void Session::send(bool is_late, Time now) {
  if (!channel_) {
    return;
  }
  if (wiring_.settings.game.room.snapshot_rate < kSnapshotRateToCarryAnswers) {
    shots_.post_answers(outbox_);
  }
  channel_->begin_tick(arena_.tick(), is_late, now);
  outbox_.find_losses(now, channel_->round_trip());

  // The status goes even when the window is shut, to draw the acknowledgement that opens it.
  while (channel_->is_paced_to_send()) {
    const bool with_news = has_news() && channel_->is_window_open();
    if (!with_news && !owes_status_) {
      return;
    }
    send_update(with_news, now);
  }
}

bool Session::has_news() const {
  return parts_left_ > 0 || outbox_.peek().has_value();
}

void Session::send_update(bool with_news, Time now) {
  flatbuffers::FlatBufferBuilder& builder = wiring_.builder;
  builder.Clear();
  std::size_t room = with_news ? kMaxSealedMessageBytes - kUpdateOverheadBytes : 0;
  const auto parcels = write_parcels(room, now);
  const auto snapshot = write_snapshot_part(room);

  fb::UpdateBuilder update(builder);
  update.add_tick(count(arena_.tick()));
  if (std::exchange(owes_status_, false)) {
    update.add_input_received(count(inputs_.received()));
    update.add_shot_received(static_cast<std::uint64_t>(shots_.received()));
    const fb::Stamp stamp = channel_->round_trip().stamp(now);
    update.add_stamp(&stamp);
    if (ship_ != ShipId::none) {
      const fb::OwnShip own = own_ship();
      update.add_own(&own);
    }
  }
  update.add_parcels(parcels);
  update.add_snapshot(snapshot);
  channel_->send(finish_server_message(builder, update.Finish()));
}

flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<fb::Parcel>>> Session::write_parcels(
    std::size_t& room, Time now) {
  std::array<flatbuffers::Offset<fb::Parcel>, kMaxSealedMessageBytes / kParcelOverheadBytes>
      parcels;
  std::size_t written = 0;
  for (auto item = outbox_.peek(); item && item->wire_bytes() <= room; item = outbox_.peek()) {
    room -= item->wire_bytes();
    wiring_.stats.resends += item->sends > 0 ? 1 : 0;
    parcels[written++] = write_parcel(wiring_.builder, item->number, item->parcel);
    outbox_.pop(now, !channel_->is_on_udp());
  }
  if (written == 0) {
    return {};
  }
  return wiring_.builder.CreateVector(parcels.data(), written);
}

// The parts go round from wherever the last snapshot stopped, so that none is always the one cut.
flatbuffers::Offset<fb::Snapshot> Session::write_snapshot_part(std::size_t room) {
  if (parts_left_ == 0 || snapshot_->wire_bytes(next_part_ % snapshot_->parts()) > room) {
    return {};
  }
  const std::size_t part = next_part_ % snapshot_->parts();
  next_part_ = (part + 1) % snapshot_->parts();
  parts_left_--;
  return snapshot_->write(wiring_.builder, part);
}

fb::OwnShip Session::own_ship() const {
  const Ship* ship = arena_.find(ship_);
  if (ship == nullptr) {
    return {};
  }
  return {ship->slot != Slot::none ? ship->life : 0,
          to_wire(ship->pose.position),
          to_wire(ship->pose.rotation),
          ship->spec.radius,
          ship->spec.speed,
          ship->spec.turn_rate};
}

void Session::check_timeouts(Time now) {
  const SessionSettings& settings = wiring_.settings.session;
  const Duration timeout = from_seconds(settings.timeout_seconds);
  if (!channel_) {
    if (now - dropped_at_ >= from_seconds(settings.resume_seconds)) {
      end({dropped_for_});
    }
  } else if (now - channel_->heard_at() > timeout) {
    drop(CloseReason::timed_out, now);
  } else if (channel_->heard_at() - channel_->acknowledged_at() > timeout) {
    drop(CloseReason::too_slow, now);
  }
}

}  // namespace homing
