#include "room/session.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "room/prefetch.hpp"
#include "wire/message.hpp"
#include "wire/parcel_receipts.hpp"

namespace homing {
namespace {

/// News that has waited this long is no longer worth catching up on.
constexpr double kLongestBacklogSeconds = 2;
constexpr double kMaxBacklogBytes = 8 << 20;

/// Messages are never dropped, so a client that falls this far behind them has to go.
constexpr std::size_t kMaxMessageBacklogBytes = 2 << 20;

/// A client that is further behind than this when it is sent away misses the rest.
constexpr std::size_t kMaxLastNewsBytes = 64 << 10;

/// An answer rides with the snapshot that holds its launch, unless snapshots are rarer than this.
constexpr int kSnapshotRateToCarryAnswers = 20;

/// A client cannot answer before it has the whole Welcome, so a long one is given the time that it
/// takes at 64 kbit/s.
constexpr double kSlowestDownloadBytesPerSecond = 8000;

}  // namespace

Session::Session(ShipId ship, const Arena& arena, const SessionLimits& limits, ParcelPacker& packer,
                 RoomCounters& counters)
    : ship_(ship),
      arena_(&arena),
      limits_(limits),
      packer_(packer),
      counters_(counters),
      shots_(ship, packer, counters),
      outbox_(packer.memory()),
      feed_(ship, ship == ShipId::none ? 0 : limits.view_radius, packer) {}

void Session::connect(std::unique_ptr<Link> link, const Welcome& welcome, std::string_view notice,
                      Time now) {
  assert(!ended_);
  if (connection_) {
    send_handshake(*connection_->link,
                   Goodbye{CloseReason::replaced, "the session was resumed on another connection"});
    disconnect();
  } else if (active_at_) {
    *active_at_ += now - dropped_at_;  // Being cut off is not idling.
  }
  outbox_.resend_all();
  greet(std::move(link), welcome, notice, now);
}

void Session::leave_arena_for(const Arena& arena) {
  arena_ = &arena;
  shots_.end_all();
  inputs_.let_go();
  restart_feed();
  feed_.set_view_radius(ship_ == ShipId::none ? 0 : limits_.view_radius);
}

void Session::restart(const Welcome& welcome, std::string_view notice, Time now) {
  if (connection_ && speaks_game_protocol()) {
    // Datagrams could overtake the Welcome, so news of the new world waits until it has arrived.
    const Lane lane = connection_->lane;
    greet(std::move(connection_->link), welcome, notice, now);
    connection_->lane = lane;
    connection_->download = connection_->download.value_or(Duration::zero());
  }
}

void Session::greet(std::unique_ptr<Link> link, const Welcome& welcome, std::string_view notice,
                    Time now) {
  protocol_ = welcome.versions.protocol;
  restarted_ = speaks_game_protocol() ? welcome.restarted : Tick{};
  if (!notice.empty() && !std::exchange(was_told_versions_, true)) {
    notify(notice);
  }
  feed_.set_versions(welcome.versions);
  shots_.set_protocol(protocol_);

  const double download_seconds =
      static_cast<double>(send_handshake(*link, welcome)) / kSlowestDownloadBytesPerSecond;
  connection_.emplace(
      Connection{.link = std::move(link), .pacer = new_pacer(now), .heard_at = now});
  if (download_seconds > 1) {
    connection_->download = from_seconds(download_seconds);
  }
  if (const auto& mesh = arena_->room().level.mesh) {
    connection_->mesh = std::make_unique<MeshSender>(mesh, limits_.bytes_per_second, now);
  }
}

Pacer Session::new_pacer(Time now) const {
  return {limits_.bytes_per_second, arena_->room(), arena_->tick(), packer_.memory(), now};
}

void Session::disconnect() {
  connection_->link->close();
  connection_.reset();
  inputs_.let_go();
  restart_feed();
}

void Session::drop(CloseReason reason, Time now) {
  if (connection_) {
    disconnect();
    counters_.drops++;
    dropped_at_ = now;
    dropped_for_ = reason;
  }
}

void Session::send_last_news(UpdateWriter& writer) {
  if (!connection_) {
    return;
  }
  outbox_.resend_all();
  for (std::size_t sent = 0; outbox_.peek() && sent < kMaxLastNewsBytes;) {
    writer.begin(false);
    writer.add_parcels(outbox_, Lane::stream, connection_->heard_at);
    sent += connection_->link->send(writer.finish(arena_->tick(), std::nullopt), Lane::stream);
  }
}

void Session::end(const Goodbye& goodbye) {
  if (connection_) {
    send_handshake(*connection_->link, goodbye);
    disconnect();
  }
  ended_ = ended_.value_or(goodbye.reason);
}

void Session::notify(std::string_view text) {
  outbox_.post(packer_.pack_notice(text));
}

Lane Session::lane() const {
  const bool wants_datagrams = connection_ && connection_->lane == Lane::datagram;
  return wants_datagrams && connection_->link->carries_datagrams() ? Lane::datagram : Lane::stream;
}

void Session::receive(const fb::ClientMessage& message, Lane lane, Time now) {
  assert(connection_);
  connection_->heard_at = std::max(connection_->heard_at, now);
  if (const fb::Commands* commands = message.body_as_Commands()) {
    receive_commands(*commands, lane, now);
  } else if (const fb::MeshRequest* request = message.body_as_MeshRequest();
             request != nullptr && connection_->mesh && lane == Lane::stream) {
    connection_->mesh->receive(*request);
  } else if (message.body_as_Leave() != nullptr) {
    end({CloseReason::left, "you left"});
  }
}

void Session::receive_commands(const fb::Commands& commands, Lane lane, Time now) {
  Connection& connection = *connection_;
  const bool knows_the_room = Tick{commands.restarted()} == restarted_;
  if (connection.mesh) {
    if (!knows_the_room) {
      return;
    }
    connection.mesh.reset();
    if (active_at_) {
      *active_at_ += now - connection.pacer.acknowledged_at();  // Downloading is not idling.
    }
    connection.pacer = new_pacer(now);
  }
  if (knows_the_room && std::exchange(connection.download, std::nullopt)) {
    connection.pacer.restart(now);
  }
  const RoundTrip::Reading reading = connection.pacer.receive(commands, lane, now);
  if (reading.is_newest) {
    connection.lane = lane;
  }
  if (reading.sample && now - connection.round_trip_reported_at >= std::chrono::seconds(1)) {
    connection.round_trip_reported_at = now;
    connection.link->on_round_trip(*reading.sample);
  }

  outbox_.acknowledge(commands.parcels_received(), bytes_of(commands.parcels_ahead()));
  if (knows_the_room) {
    inputs_.receive(commands, reading.is_newest, arena_->tick());
  }

  // A client that does not take its answers may not pile up more of them.
  const bool fired = outbox_.waiting_personal_parcels() < kParcelWindow && shots_.receive(commands);
  if (fired || !active_at_) {
    active_at_ = now;
  }
  if (knows_the_room && (commands.broken_block() != 0 || commands.wants_plain())) {
    mend_stream(commands);
  }
  if (const Rejection rejection = messages_.receive(commands, now); rejection != Rejection::none) {
    end({CloseReason::bad_message, std::string(explain(rejection))});
  }
}

void Session::mend_stream(const fb::Commands& commands) {
  if (!feed_.versions().is_compact()) {
    return;
  }
  if (commands.wants_plain()) {
    restart_feed();
    feed_.set_versions({.protocol = feed_.versions().protocol});
    notify("sending plain snapshots, which show fewer missiles: compact ones kept failing");
    return;
  }
  // At most once a second, since starting again costs far more than asking for it.
  const bool may_restart = arena_->tick() - feed_.started() >= arena_->room().tick_rate;
  if (may_restart && !feed_.is_starting() && Tick{commands.broken_block()} >= feed_.started()) {
    counters_.stream_restarts++;
    restart_feed();
  }
}

void Session::restart_feed() {
  outbox_.cancel_world_news();
  parts_.replace(nullptr);
  feed_.restart();
}

void Session::prefetch() const {
  prefetch_bytes(this, reinterpret_cast<const char*>(&inputs_) -
                           reinterpret_cast<const char*>(this) + kCacheLineBytes);
}

void Session::steer_and_fire(Match& match, Time now) {
  if (ship_ != ShipId::none) {
    const Stick stick = inputs_.take(arena_->tick() + 1);
    match.steer(ship_, stick);
    if (const LockRequest* locking = inputs_.take_locking(arena_->tick() + 1)) {
      match.lock(ship_, *locking);
    }
    if (const ClassIndex wanted = inputs_.take_class(); wanted != 0) {
      match.choose_class(ship_, wanted);
    }
    if (connection_ && std::exchange(stick_, stick) != stick) {
      active_at_ = now;
    }
  }
  shots_.fire_due(match);
}

void Session::post_messages(Parcels parcels) {
  if (!speaks_game_protocol() || ended_) {
    return;
  }
  outbox_.post(parcels);
  if (outbox_.waiting_personal_bytes() > kMaxMessageBacklogBytes) {
    end({CloseReason::too_slow, "over 2 MiB of the game's messages were waiting for you"});
  }
}

void Session::post_snapshot(Broadcast& broadcast, PropertyNews& properties, const Strain& strain,
                            int& starts_left, ViewScratch& scratch) {
  if (!has_level()) {
    return;
  }
  prefetch_bytes(connection_->link.get(), 2 * kCacheLineBytes);

  // News would only go stale behind the level. A few Updates go, for a client that waits for one.
  if (connection_->download) {
    owes_status_ = owes_status_ || broadcast.is_turn(2);
    return;
  }
  owes_status_ = true;
  shots_.post_answers(outbox_);
  shots_.post_ends(outbox_);

  const double rate = connection_->pacer.bytes_per_second();
  const auto limit =
      static_cast<std::size_t>(std::min(rate * kLongestBacklogSeconds, kMaxBacklogBytes));
  if (!feed_.is_starting() && outbox_.waiting_bytes() > limit + backlog_at_start_) {
    counters_.stream_restarts++;
    restart_feed();
  }

  const bool starts = feed_.is_starting();
  if (starts && (starts_left == 0 || !connection_->pacer.is_window_open())) {
    return;
  }
  starts_left -= starts ? 1 : 0;
  if (speaks_game_protocol()) {
    properties.post(ship_, property_reader_, starts, outbox_);
  }
  const double backlog = is_drained_ ? 0 : static_cast<double>(outbox_.waiting_bytes());
  parts_.replace(feed_.post(broadcast, {rate, backlog, strain.view_share()}, scratch, outbox_));
  if (starts || outbox_.waiting_bytes() < backlog_at_start_) {
    backlog_at_start_ = outbox_.waiting_bytes();
  }
}

void Session::send(const Match& match, UpdateWriter& writer, const Strain& strain, bool is_its_turn,
                   Time now) {
  if (!connection_) {
    return;
  }
  if (connection_->mesh) {
    connection_->mesh->send(*connection_->link, now);
    return;
  }
  if (arena_->room().snapshot_rate < kSnapshotRateToCarryAnswers) {
    shots_.post_answers(outbox_);
  }
  Pacer& pacer = connection_->pacer;
  counters_.back_offs += pacer.begin_tick(arena_->tick(), strain.is_late, now) ? 1 : 0;
  if (is_drained_ && !is_its_turn) {
    return;
  }
  outbox_.find_losses(now, pacer.round_trip());

  // The status goes even when the window is shut, to draw the acknowledgement that opens it.
  while (pacer.is_due()) {
    const bool with_news = (!parts_.empty() || outbox_.peek()) && pacer.is_window_open();
    if (!with_news && !owes_status_) {
      break;
    }
    const Lane by = lane();
    writer.begin(owes_status_);
    if (owes_status_ && speaks_game_protocol() && !connection_->download) {
      writer.add_cockpit(match, ship_, shots_.judged());
    }
    if (with_news) {
      counters_.resends += writer.add_parcels(outbox_, by, now);
      writer.add_snapshot_part(parts_);
    }
    const Bytes update = writer.finish(arena_->tick(), std::exchange(owes_status_, false)
                                                           ? std::optional(status(now))
                                                           : std::nullopt);
    const bool is_in_train = by == Lane::datagram && with_news &&
                             (!parts_.empty() || outbox_.peek()) && pacer.is_due(kMaxDatagramBytes);
    pacer.on_sent(connection_->link->send(is_in_train ? writer.pad(update) : update, by));
  }
  is_drained_ = !owes_status_ && parts_.empty() && outbox_.waiting_bytes() == 0;
}

UpdateWriter::Status Session::status(Time now) const {
  UpdateWriter::Status status{.input_received = inputs_.received(),
                              .shot_received = shots_.received(),
                              .piece_received = messages_.received()};
  // Behind a level, a stamp would measure the download, and the ship may be in another world.
  if (connection_->download) {
    return status;
  }
  status.stamp = connection_->pacer.round_trip().stamp(now);
  if (ship_ != ShipId::none) {
    status.own = to_own_ship(arena_->find(ship_));
  }
  return status;
}

void Session::check_timeouts(Time now) {
  if (!connection_) {
    if (now - dropped_at_ >= from_seconds(limits_.resume_seconds)) {
      end({dropped_for_});
    }
    return;
  }
  const Duration timeout =
      from_seconds(limits_.timeout_seconds) + connection_->download.value_or(Duration::zero());
  const Duration mesh_time = connection_->mesh
                                 ? connection_->mesh->time_at(kSlowestDownloadBytesPerSecond)
                                 : Duration::zero();
  const bool can_idle =
      limits_.idle_seconds > 0 && ship_ != ShipId::none && active_at_ && has_level();
  if (now - connection_->heard_at > timeout) {
    drop(CloseReason::timed_out, now);
  } else if (connection_->heard_at - connection_->pacer.acknowledged_at() > timeout + mesh_time) {
    drop(CloseReason::too_slow, now);
  } else if (can_idle && now - *active_at_ > from_seconds(limits_.idle_seconds)) {
    end({CloseReason::idle, "you neither steered nor fired for too long"});
  }
}

}  // namespace homing
