#include "client/core/client_core.hpp"

#include "client/core/server_link.hpp"
#include "client/replica/by_id.hpp"
#include "client/replica/inbox.hpp"
#include "client/scene/instruments.hpp"
#include "client/scene/scene.hpp"
#include "wire/convert.hpp"
#include "wire/round_trip.hpp"

namespace homing {
namespace {

constexpr Duration kCommandInterval = std::chrono::nanoseconds(1'000'000'000 / 30);

/// A shot or a lost parcel is reported at once, but no more often than this.
constexpr Duration kUrgentInterval = std::chrono::milliseconds(8);

constexpr std::size_t kMostInputsSent = 64;

/// At least what Commands takes besides its sticks, locking, receipts, shots and pieces.
constexpr std::size_t kCommandsOverheadBytes = 192;

/// Without prediction no input is acknowledged, so a press is simply sent this many times.
constexpr int kPressRepeats = 3;

float to_ms(Duration duration) {
  return static_cast<float>(to_seconds(duration) * 1e3);
}

/// One match, as this client has it. Updates go into `received`, and the scene reads what has
/// gathered there:
///
///   inbox -> received -> scene
///   arrivals -> prediction -^
struct LiveMatch {
  LiveMatch(const RoomSpec& room, const Welcome& welcome, bool predicts,
            const std::optional<OwnPhysics>& physics, ClientStats& stats, Time now)
      : began(now),
        speed(welcome.speed),
        received(room, welcome),
        arrivals(room, now),
        prediction(predicts ? welcome.ship : ShipId::none, room, arrivals, physics),
        scene(received, arrivals, prediction, stats),
        instruments(room) {
    arrivals.on_update(welcome.tick, now);
  }

  /// The clocks of a replay run faster or slower than the caller's, and need not know it.
  [[nodiscard]] Time clock(Time now) const {
    return speed == 1 ? now : began + from_seconds(to_seconds(now - began) * speed);
  }

  /// The tick that a shot would be fired in now, as near as is known.
  [[nodiscard]] Tick firing_tick() const { return std::max(prediction.tick(), own_state_tick + 1); }

  Time began;
  float speed;
  ReceivedWorld received;
  Arrivals arrivals;
  Prediction prediction;
  Scene scene;
  Instruments instruments;

  Tick own_state_tick{};
  OwnState own_state;
  glm::vec3 own_velocity{0};

  ClassIndex wanted_class = 0;
  std::uint8_t class_requests = 0;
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
  void take_own_state(Tick tick, const OwnState& state);
  [[nodiscard]] Stick stick_with_presses() const;
  [[nodiscard]] const RosterEntry* own_entry();
  Tick choose_sticks();
  flatbuffers::Offset<fb::Locking> write_locking(flatbuffers::FlatBufferBuilder& builder,
                                                 Time now) const;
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
  std::optional<OwnPhysics> physics;
  ClientStats stats;
  ServerLink link;
  RoundTrip round_trip;
  RoomSpec room;
  std::optional<Play> play;  ///< Set together with `live`.
  std::optional<LiveMatch>
      live;  ///< Replaced in place, so a World that was handed out stays valid.
  ChecksumCounts earlier_checksums;
  Scene::SnapshotListener snapshot_listener;

  Stick stick;
  std::uint16_t presses = 0;  ///< Buttons that went down, and that no tick has taken yet.
  int press_repeats = 0;
  Cockpit cockpit;
  Tick input_received{};

  Time commands_due;
  Time sent_commands_at;
  Time hurried_at;
  bool is_urgent = false;
  bool has_message_turn = false;
  std::vector<Stick> sticks_sent;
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
    earlier_checksums = live ? earlier_checksums + live->received.checksums() : earlier_checksums;
    // While this holds the mesh's index, a match on the same mesh need not build it again.
    const Obstacles earlier = live ? live->prediction.obstacles() : Obstacles(Level{});
    live.reset();
    if (is_new_match && !welcome.omits_room) {
      room = welcome.room;
    }
    live.emplace(room, welcome, predicts, physics, stats, now);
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
    take_own_state(tick, read_own_state(*update.own(), update.cockpit()));
    live->instruments.receive(tick, update.cockpit());
  }
  measure_loss(now);
  return sample.has_value();
}

void ClientCore::State::take_own_state(Tick tick, const OwnState& state) {
  const auto seconds = static_cast<float>(tick - std::exchange(live->own_state_tick, tick)) /
                       static_cast<float>(room.tick_rate);
  const OwnState before = std::exchange(live->own_state, state);
  live->own_velocity = before.life == state.life
                           ? (state.pose.position - before.pose.position) / seconds
                           : glm::vec3(0);
  live->prediction.reconcile(tick, state);
  stats.correction_metres = live->prediction.ship().last_correction();
}

Stick ClientCore::State::stick_with_presses() const {
  Stick pressed = stick;
  pressed.buttons |= presses;
  return pressed;
}

const RosterEntry* ClientCore::State::own_entry() {
  return find_by_id(live->received.roster().entries(), link.status().ship);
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
    const Duration lead =
        round_trip.smoothed() + round_trip.deviation() + kCommandInterval + resend;
    presses = live->prediction.advance(now, lead, stick_with_presses()) ? 0 : presses;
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
  if (const RosterEntry* own = own_entry();
      own == nullptr || carries(room, own->ship_class, command.weapon)) {
    const std::vector<ShipId> targets =
        live->instruments.fire(shot, command.weapon, command.target, live->firing_tick());
    live->scene.predict_shot(shot, command, targets, play->shots.shots_of(command.weapon), now);
  }
  play->shots.add({static_cast<std::uint64_t>(shot), count(live->prediction.tick()),
                   count(live->scene.seen_tick(now)), to_wire(command.aim),
                   static_cast<std::uint32_t>(command.target), command.weapon},
                  command.target_missile);
  link.commit_to_session();
  hurry();
  return shot;
}

/// Returns the first one's tick, or 0 for one that applies as it arrives.
Tick ClientCore::State::choose_sticks() {
  if (live->prediction.is_running()) {
    return live->prediction.ship().sticks_after(input_received, kMostInputsSent, sticks_sent);
  }
  sticks_sent.assign(link.status().ship != ShipId::none ? 1 : 0, stick_with_presses());
  if (presses != 0 && ++press_repeats >= kPressRepeats) {
    presses = 0;
  }
  return {};
}

flatbuffers::Offset<fb::Locking> ClientCore::State::write_locking(
    flatbuffers::FlatBufferBuilder& builder, Time now) const {
  const std::span<const ShipId> targets = live->instruments.locking();
  if (targets.empty()) {
    return 0;
  }
  // Without prediction, what the server receives is already a round trip old.
  const Tick acts_at =
      live->prediction.is_running()
          ? live->prediction.tick()
          : live->own_state_tick +
                static_cast<std::int64_t>(to_seconds(round_trip.smoothed()) * room.tick_rate);
  const auto behind = std::clamp<std::int64_t>(acts_at - live->scene.seen_tick(now), 0, 0xFFFF);
  const auto written = builder.CreateVector<std::uint32_t>(targets.size(), [&](std::size_t index) {
    return static_cast<std::uint32_t>(targets[index]);
  });
  return fb::CreateLocking(builder, live->instruments.locking_weapon(), written,
                           static_cast<std::uint16_t>(behind));
}

// All but shots and messages is written first, and they share what space is left.
Bytes ClientCore::State::write_commands(Time now) {
  auto& builder = link.fresh_builder();
  const Tick first_input = choose_sticks();
  const auto write_sticks = [&]<typename Part>(Part (*part_of)(Stick)) {
    std::array<Part, kMostInputsSent> parts;
    std::ranges::transform(sticks_sent, parts.begin(), part_of);
    return builder.CreateVectorOfStructs(parts.data(), sticks_sent.size());
  };
  const bool are_basic =
      std::ranges::all_of(sticks_sent, [](Stick sent) { return is_basic(sent); });
  const auto inputs_field = sticks_sent.empty() ? 0 : write_sticks.operator()<fb::Stick>(to_wire);
  const auto extras_field = are_basic ? 0 : write_sticks(extra_of);
  const auto locking_field = write_locking(builder, now);

  ParcelReceipts::Bitmap bitmap;
  const Bytes ahead = play->inbox.receipts().ahead(bitmap);
  const auto ahead_field = ahead.empty() ? 0 : builder.CreateVector(ahead.data(), ahead.size());
  const std::size_t spare_bytes = kMaxPacketBytes - kCommandsOverheadBytes - builder.GetSize();

  // Shots are more urgent than messages, but every other Commands lets one piece go before them.
  has_message_turn = !has_message_turn;
  const std::span<const MessagePiece> fitting = play->messages.choose(spare_bytes);
  const std::size_t reserved = has_message_turn && !fitting.empty() ? wire_bytes_of(fitting[0]) : 0;
  const std::size_t shot_bytes = play->shots.choose(spare_bytes - reserved, shots_sent, locks_sent);
  const std::span<const MessagePiece> pieces = play->messages.choose(spare_bytes - shot_bytes);

  const fb::Stamp stamp = round_trip.stamp(now);
  // After a slow frame the server's stamp has lain unread for a time that we do not know.
  const bool is_slow_reader = now - sent_commands_at > command_interval() + kCommandInterval;
  sent_commands_at = now;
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
                   pieces.empty() ? 0 : play->messages.first_piece(), pieces_field, locks_field,
                   extras_field, locking_field, live->wanted_class, live->class_requests));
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

ClientCore::ClientCore(const ClientOptions& options, ClientOutput& output, Time now,
                       std::optional<OwnPhysics> physics)
    : state_(std::make_unique<State>(options, output, now)) {
  state_->physics = std::move(physics);
}

ClientCore::~ClientCore() = default;

void ClientCore::take_over(const SessionKey& key) {
  state_->link.take_over(key);
}

SessionKey ClientCore::session_key() const {
  return state_->link.session_key();
}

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
    const ChecksumCounts checksums = state_->earlier_checksums + state_->live->received.checksums();
    stats.checksums = checksums.compared;
    stats.checksum_failures = checksums.failed;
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
  if (!state_->play || state_->live->own_state.life == 0) {
    return std::nullopt;
  }
  const LiveMatch& live = *state_->live;
  return ShipView{status().ship, live.own_state.life, live.own_state.pose, live.own_velocity};
}

void ClientCore::steer(const Controls& controls) {
  const Stick before = std::exchange(state_->stick, to_stick(controls));
  if (const std::uint16_t pressed = controls.buttons & ~before.buttons; pressed != 0) {
    state_->presses |= pressed;
    state_->press_repeats = 0;
  }
}

void ClientCore::place(const std::optional<PlacedShip>& ship, Time now) {
  if (state_->live) {
    state_->predict(now);
    state_->live->prediction.place(ship, now);
  }
}

void ClientCore::choose_class(ClassIndex ship_class) {
  if (std::optional<LiveMatch>& live = state_->live) {
    live->wanted_class = ship_class;
    live->class_requests = live->class_requests % 255 + 1;  // 0 is for none yet.
  }
}

void ClientCore::lock(WeaponIndex weapon, std::span<const ShipId> targets) {
  if (state_->live) {
    state_->live->instruments.lock(weapon, targets);
  }
}

const Cockpit& ClientCore::cockpit(Time now) {
  Cockpit& cockpit = state_->cockpit;
  if (!state_->play) {
    return cockpit;
  }
  state_->predict(now);
  LiveMatch& live = *state_->live;
  live.instruments.show(live.firing_tick(), cockpit);

  ShipSpec& ship = cockpit.ship = live.own_state.spec;
  if (const RosterEntry* own = state_->own_entry()) {
    ship.health = own->full_health;
  }
  const OwnShip& predicted = live.prediction.ship();
  const std::int32_t boost =
      (predicted.is_predicted() ? predicted.momentum() : live.own_state.momentum).boost;
  const auto rate = static_cast<float>(room().tick_rate);
  const std::int64_t burn = boost - ticks_covering(ship.boost_cooldown, room().tick_rate);
  cockpit.boost_seconds = static_cast<float>(std::max<std::int64_t>(burn, 0)) / rate;
  cockpit.boost_cooldown = static_cast<float>(boost) / rate;
  return cockpit;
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

const World& ClientCore::sample(Time now, std::optional<TickTime> render) {
  static const World no_world;
  if (!state_->play) {
    return no_world;
  }
  state_->predict(now);
  return state_->live->scene.sample(state_->live->clock(now), state_->snapshot_listener, render);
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
