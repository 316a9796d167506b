#include "client/core/client_core.hpp"

#include "client/core/server_link.hpp"
#include "client/replica/inbox.hpp"
#include "client/scene/scene.hpp"
#include "wire/convert.hpp"
#include "wire/round_trip.hpp"

namespace homing {
namespace {

constexpr Duration kCommandInterval = std::chrono::nanoseconds(1'000'000'000 / 30);

/// A shot or a lost parcel is reported at once, but no more often than this.
constexpr Duration kUrgentInterval = std::chrono::milliseconds(8);

constexpr std::size_t kMostInputsSent = 64;

/// At least what Commands takes besides its vectors' items.
constexpr std::size_t kCommandsOverheadBytes = 184;

float to_ms(Duration duration) {
  return static_cast<float>(to_seconds(duration) * 1e3);
}

/// One match, as this client has it. Updates go into `received`, and the scene reads what has
/// gathered there:
///
///   inbox -> received -> scene
///   arrivals -> prediction -^
struct LiveMatch {
  LiveMatch(const RoomSpec& room, const Welcome& welcome, bool predicts, ClientStats& stats,
            Time now)
      : began(now),
        speed(welcome.speed),
        received(room, welcome),
        arrivals(room, now),
        prediction(predicts ? welcome.ship : ShipId::none, room, arrivals),
        scene(received, arrivals, prediction, stats) {
    arrivals.on_update(welcome.tick, now);
  }

  /// The clocks of a replay run faster or slower than the caller's, and need not know it.
  [[nodiscard]] Time clock(Time now) const {
    return speed == 1 ? now : began + from_seconds(to_seconds(now - began) * speed);
  }

  Time began;
  float speed;
  ReceivedWorld received;
  Arrivals arrivals;
  Prediction prediction;
  Scene scene;

  Tick own_state_tick{};
  std::optional<ShipView> own_state;
};

/// What lasts from a join to the end of the session, through any resumes and restarts.
struct Play {
  Play() : inbox(shots, messages) {}

  ShotBook shots;
  MessageBook messages;
  Inbox inbox;
  Tick tick_received{};
  Tick messages_due{};  ///< The game may take the rules' messages up to this tick.
};

}  // namespace

struct ClientCore::State final : ServerLink::Listener {
  State(const ClientOptions& options, ClientOutput& output, Time now)
      : predicts(options.predict), link(options, output, *this, stats, now) {}

  void on_welcome(const Welcome& welcome, bool is_new_session, Time now) override;
  bool on_update(const fb::Update& update, Time now) override;
  void take_own_state(Tick tick, const fb::OwnShip& state);
  void measure_loss(Time now);
  void predict(Time now);
  ShotId fire(const FireCommand& command, Time now);
  void send_commands(Time now);
  Bytes write_commands(Time now);

  /// A spectator has no input to send, only acknowledgements.
  [[nodiscard]] Duration command_interval() const {
    return kCommandInterval * (link.status().ship == ShipId::none ? 2 : 1);
  }

  void hurry() {
    commands_due = std::min(commands_due, hurried_at + kUrgentInterval);
    is_urgent = true;
  }

  bool predicts;
  ClientStats stats;
  ServerLink link;
  RoundTrip round_trip;
  RoomSpec room;
  std::optional<Play> play;  ///< Set together with `live`.
  std::optional<LiveMatch>
      live;  ///< Replaced in place, so a World that was handed out stays valid.
  std::uint64_t earlier_checksum_failures = 0;
  Scene::SnapshotListener snapshot_listener;

  Stick stick;
  Tick input_received{};

  Time commands_due;
  Time sent_commands_at;
  Time hurried_at;
  bool is_urgent = false;
  bool has_message_turn = false;
  std::vector<fb::Stick> sticks_sent;
  std::vector<fb::Shot> shots_sent;
  std::vector<fb::ShotLock> locks_sent;

  Time loss_measured_at;
  ServerLink::DatagramCounts measured_datagrams;
};

void ClientCore::State::on_welcome(const Welcome& welcome, bool is_new_session, Time now) {
  const bool is_new_match = !live || welcome.restarted != live->received.restarted();
  if (is_new_session) {
    play.emplace();
  }
  if (is_new_session || is_new_match) {
    earlier_checksum_failures += live ? live->received.checksum_failures() : 0;
    live.reset();
    if (is_new_match && !welcome.omits_room) {
      room = welcome.room;
    }
    live.emplace(room, welcome, predicts, stats, now);
    play->shots.begin_match();
  }
  live->received.follow(welcome.versions);
  round_trip.forget_stamps();
  input_received = {};
  commands_due = now;
  measured_datagrams = link.datagrams();
}

bool ClientCore::State::on_update(const fb::Update& update, Time now) {
  const Tick tick{update.tick()};
  if (!is_plausible(tick)) {
    stats.dropped_messages++;
    return false;
  }
  play->tick_received = std::max(play->tick_received, tick);
  play->shots.on_received(ShotId{update.shot_received()});
  play->messages.on_received(update.piece_received());

  const bool shows_a_loss =
      update.parcels() != nullptr && update.parcels()->size() > 0 &&
      update.parcels()->Get(0)->number() > play->inbox.receipts().newest() + 1;
  if (shows_a_loss) {
    hurry();
  }
  stats.dropped_messages += play->inbox.receive(update, live->received) ? 0 : 1;
  if (const std::optional<std::string> notice = play->inbox.take_notice()) {
    link.announce(*notice);
  }
  if (live->received.wants_plain() && !live->received.is_compact()) {
    link.keep_to_plain();
  }

  if (!live->received.includes(tick)) {
    return false;
  }

  input_received = std::max(input_received, std::min(Tick{update.input_received()}, tick + 1024));
  const Time arrived = live->clock(now);
  live->arrivals.on_update(tick, arrived);
  stats.snapshots +=
      live->arrivals.on_snapshot(live->received.source().newest_tick(), arrived) ? 1 : 0;

  const std::optional<Duration> sample =
      update.stamp() != nullptr ? round_trip.receive(*update.stamp(), now).sample : std::nullopt;
  if (sample) {
    stats.round_trips++;
    stats.last_round_trip_ms = to_ms(*sample);
  }
  if (update.own() != nullptr && tick > live->own_state_tick) {
    predict(now);
    take_own_state(tick, *update.own());
  }
  measure_loss(now);
  return sample.has_value();
}

void ClientCore::State::take_own_state(Tick tick, const fb::OwnShip& state) {
  const Pose pose{from_wire(state.position()), from_wire(state.rotation())};
  const glm::vec3 spec(state.radius(), state.speed(), state.turn_rate());
  const bool is_sound = is_plausible(pose) && is_plausible(spec) && spec == glm::abs(spec);
  const auto seconds = static_cast<float>(tick - std::exchange(live->own_state_tick, tick)) /
                       static_cast<float>(live->received.room().tick_rate);
  if (state.life() == 0 || !is_sound) {
    live->own_state.reset();
    return;
  }

  const bool flew_on = live->own_state && live->own_state->life == state.life();
  live->own_state = {
      link.status().ship, state.life(), pose,
      flew_on ? (pose.position - live->own_state->pose.position) / seconds : glm::vec3(0)};
  live->prediction.reconcile(tick, state);
}

void ClientCore::State::measure_loss(Time now) {
  const ServerLink::DatagramCounts& datagrams = link.datagrams();
  const auto expected = static_cast<double>(datagrams.newest - measured_datagrams.newest);
  if (now - loss_measured_at < std::chrono::seconds(1) || expected == 0) {
    return;
  }

  constexpr double kGain = 0.3;
  const double lost =
      1 - static_cast<double>(datagrams.received - measured_datagrams.received) / expected;
  stats.loss_percent += static_cast<float>((100 * lost - stats.loss_percent) * kGain);
  loss_measured_at = now;
  measured_datagrams = datagrams;
}

// An input must reach the server before its tick, though it waits for the next Commands, and on a
// lossy path for the one after that.
void ClientCore::State::predict(Time now) {
  if (play && round_trip.is_known()) {
    const Duration resend = stats.loss_percent > 1 ? kCommandInterval : Duration::zero();
    live->prediction.advance(
        now, round_trip.smoothed() + round_trip.deviation() + kCommandInterval + resend, stick);
  }
}

ShotId ClientCore::State::fire(const FireCommand& command, Time now) {
  if (link.status().ship == ShipId::none || link.status().state == ClientState::closed) {
    return ShotId::none;
  }
  const ShotId shot = play->shots.next_id();
  if (shot == ShotId::none) {
    return shot;
  }
  predict(now);
  live->scene.predict_shot(shot, command, play->shots.shots_of(command.weapon), now);
  play->shots.add({static_cast<std::uint64_t>(shot), count(live->prediction.tick()),
                   count(live->scene.seen_tick(now)), to_wire(command.aim),
                   static_cast<std::uint32_t>(command.target), command.weapon},
                  command.target_missile);
  link.commit_to_session();
  hurry();
  return shot;
}

Bytes ClientCore::State::write_commands(Time now) {
  Tick first_input{};
  if (live->prediction.is_running()) {
    first_input =
        live->prediction.ship().sticks_after(input_received, kMostInputsSent, sticks_sent);
  } else {
    sticks_sent.assign(link.status().ship != ShipId::none ? 1 : 0, to_wire(stick));
  }

  ParcelReceipts::Bitmap bitmap;
  const Bytes ahead = play->inbox.receipts().ahead(bitmap);
  const std::size_t spare_bytes = kMaxPacketBytes - kCommandsOverheadBytes - ahead.size() -
                                  sticks_sent.size() * sizeof(fb::Stick);

  // Shots are more urgent than messages, but every other Commands lets one piece go before them.
  has_message_turn = !has_message_turn;
  const std::span<const MessagePiece> fitting = play->messages.choose(spare_bytes);
  const std::size_t reserved = has_message_turn && !fitting.empty() ? wire_bytes_of(fitting[0]) : 0;
  const std::size_t shot_bytes = play->shots.choose(spare_bytes - reserved, shots_sent, locks_sent);
  const std::span<const MessagePiece> pieces = play->messages.choose(spare_bytes - shot_bytes);

  auto& builder = link.fresh_builder();
  const fb::Stamp stamp = round_trip.stamp(now);
  // After a slow frame the server's stamp has lain unread for a time that we do not know.
  const bool is_slow_reader = now - sent_commands_at > command_interval() + kCommandInterval;
  sent_commands_at = now;
  const auto ahead_field = ahead.empty() ? 0 : builder.CreateVector(ahead.data(), ahead.size());
  const auto inputs_field = sticks_sent.empty() ? 0 : builder.CreateVectorOfStructs(sticks_sent);
  const auto shots_field = shots_sent.empty() ? 0 : builder.CreateVectorOfStructs(shots_sent);
  const auto locks_field = locks_sent.empty() ? 0 : builder.CreateVectorOfStructs(locks_sent);
  const auto pieces_field = write_pieces(builder, pieces);
  return finish_client_message(
      builder, fb::CreateCommands(
                   builder, &stamp, count(play->tick_received), play->inbox.receipts().contiguous(),
                   ahead_field, count(first_input), inputs_field, shots_field,
                   static_cast<std::uint32_t>(link.datagrams().newest),
                   static_cast<std::uint32_t>(link.datagrams().received),
                   count(live->received.source().broken_block()), is_slow_reader,
                   live->received.wants_plain(), count(live->received.restarted()),
                   pieces.empty() ? 0 : play->messages.first_piece(), pieces_field, locks_field));
}

void ClientCore::State::send_commands(Time now) {
  link.send(write_commands(now));
  link.note_progress(play->inbox.receipts().contiguous(), round_trip.smoothed(), now);

  // Kept to a beat, so that polling once a frame does not stretch the interval.
  const bool was_urgent = std::exchange(is_urgent, false);
  hurried_at = was_urgent ? now : hurried_at;
  const Duration interval = command_interval();
  commands_due =
      was_urgent ? now + interval : std::max(commands_due + interval, now + interval / 2);
}

ClientCore::ClientCore(const ClientOptions& options, ClientOutput& output, Time now)
    : state_(std::make_unique<State>(options, output, now)) {}

ClientCore::~ClientCore() = default;

void ClientCore::handle_stream_opened(Time now) {
  state_->link.on_stream_opened(now);
}

void ClientCore::handle_stream(Bytes bytes, Time now) {
  state_->link.on_stream(bytes, now);
}

void ClientCore::handle_stream_closed(const std::string& reason, const std::string& message,
                                      Time now) {
  state_->link.on_stream_closed(reason, message, now);
}

void ClientCore::handle_datagram(const InboundDatagram& datagram, Time now) {
  state_->link.on_datagram(datagram, now);
}

void ClientCore::advance(Time now) {
  state_->link.advance(now);
  // With no frames there is no render clock for the scoreboard to wait for. But a listener
  // is owed the first snapshot as it was.
  if (std::optional<LiveMatch>& live = state_->live;
      live && !live->scene.is_being_drawn(live->clock(now)) &&
      !(state_->snapshot_listener && live->scene.reached() == Tick{})) {
    live->received.apply_through(state_->play->tick_received);
    state_->play->messages_due = state_->play->tick_received;
  }
  if (state_->link.is_playing() && now >= state_->commands_due) {
    state_->predict(now);
    state_->send_commands(now);
  }
}

Time ClientCore::next_deadline() const {
  return state_->link.is_playing() ? state_->commands_due : state_->link.next_deadline();
}

const ClientStatus& ClientCore::status() const {
  return state_->link.status();
}

ClientStats ClientCore::stats() const {
  ClientStats stats = state_->stats;
  stats.loss_percent = std::clamp(stats.loss_percent, 0.0F, 100.0F);
  if (state_->round_trip.is_known()) {
    stats.round_trip_ms = to_ms(state_->round_trip.smoothed());
    stats.jitter_ms = to_ms(state_->round_trip.deviation());
  }
  if (state_->play) {
    stats.checksum_failures =
        state_->earlier_checksum_failures + state_->live->received.checksum_failures();
  }
  return stats;
}

const RoomSpec& ClientCore::room() const {
  return state_->room;
}

std::span<const RosterEntry> ClientCore::roster() const {
  return state_->play ? state_->live->received.roster().entries() : std::span<const RosterEntry>();
}

std::optional<ShipView> ClientCore::newest_own_ship() const {
  return state_->play ? state_->live->own_state : std::nullopt;
}

void ClientCore::steer(const Controls& controls) {
  state_->stick = to_stick(controls);
}

ShotId ClientCore::fire(WeaponIndex weapon, glm::vec3 aim, ShipId target, Time now) {
  return state_->fire({.weapon = weapon, .aim = aim, .target = target}, now);
}

ShotId ClientCore::fire(WeaponIndex weapon, glm::vec3 aim, MissileId target, Time now) {
  return state_->fire({.weapon = weapon, .aim = aim, .target_missile = target}, now);
}

void ClientCore::take_shot_news(std::vector<ShotNews>& news) {
  news.clear();
  if (state_->play) {
    state_->play->shots.take_news(news);
  }
}

Rejection ClientCore::send(std::string_view kind, std::string_view data) {
  if (status().ship == ShipId::none || status().state == ClientState::closed) {
    return Rejection::no_ship;
  }
  if (!state_->link.speaks_game_protocol()) {
    return Rejection::unsupported;
  }
  const Rejection rejection = state_->play->messages.send(kind, data);
  if (rejection == Rejection::none) {
    state_->link.commit_to_session();
    state_->hurry();
  }
  return rejection;
}

void ClientCore::take_messages(std::vector<GameMessage>& messages) {
  messages.clear();
  if (std::optional<Play>& play = state_->play) {
    // Once the session is over, the render clock will reach no more of them.
    const Tick due = status().state == ClientState::closed
                         ? play->tick_received
                         : std::max(play->messages_due, state_->live->scene.reached());
    play->messages.take(due, messages);
  }
}

std::span<const Property> ClientCore::properties() const {
  return state_->live ? state_->live->received.properties().entries() : std::span<const Property>();
}

const Value& ClientCore::property(std::string_view key, ShipId ship) const {
  static const Value nothing;
  return state_->live ? state_->live->received.properties().value_of(ship, key) : nothing;
}

const World& ClientCore::sample(Time now) {
  static const World no_world;
  if (!state_->play) {
    return no_world;
  }
  state_->predict(now);
  return state_->live->scene.sample(state_->live->clock(now), state_->snapshot_listener);
}

std::span<const ShipView> ClientCore::newest_ships() {
  return state_->play ? state_->live->received.source().newest_ships()
                      : std::span<const ShipView>();
}

void ClientCore::on_snapshot(std::function<void(const World&)> listener) {
  state_->snapshot_listener = std::move(listener);
}

void ClientCore::drop(Duration pause, Time now) {
  state_->link.drop(pause, now);
}

void ClientCore::leave() {
  // On the stream, so that a last word is not overtaken by the Leave.
  if (state_->link.is_playing() && state_->play->messages.has_unreceived()) {
    state_->link.send_by(Lane::stream, state_->write_commands(state_->sent_commands_at));
  }
  state_->link.leave();
}

}  // namespace homing
