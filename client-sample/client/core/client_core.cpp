#include "client/core/client_core.hpp"

#include "client/core/connection.hpp"
#include "client/core/inbox.hpp"
#include "client/replica/dead_reckoning.hpp"
#include "wire/convert.hpp"
#include "wire/round_trip.hpp"

namespace homing {
namespace {

constexpr Duration kCommandInterval = std::chrono::nanoseconds(1'000'000'000 / 30);

/// A shot or a lost parcel is reported at once, but no more often than this.
constexpr Duration kUrgentInterval = std::chrono::milliseconds(8);

constexpr std::size_t kMostInputsSent = 64;

/// At least what Commands takes besides its three vectors' items.
constexpr std::size_t kCommandsOverheadBytes = 160;

float to_ms(Duration duration) {
  return static_cast<float>(to_seconds(duration) * 1e3);
}

}  // namespace

struct ClientCore::State final : Connection::Listener {
  State(const ClientOptions& options, ClientOutput& output, Time now)
      : predicts(options.predict), connection(options, output, *this, stats, now) {}

  void on_welcome(const Welcome& welcome, Time now) override;
  bool on_update(const fb::Update& update, Time now) override;
  void take_own_state(Tick tick, const fb::OwnShip& state);
  void measure_loss(Time now);
  void predict(Time now);
  void send_commands(Time now);

  /// A spectator has no input to send, only acknowledgements.
  [[nodiscard]] Duration command_interval() const {
    return kCommandInterval * (connection.status().ship == ShipId::none ? 2 : 1);
  }

  void hurry() {
    commands_due = std::min(commands_due, hurried_at + kUrgentInterval);
    is_urgent = true;
  }

  bool predicts;
  ClientStats stats;
  Connection connection;
  RoundTrip round_trip;
  ShotBook shots;
  std::optional<Scene> scene;
  std::optional<Inbox> inbox;
  Scene::SnapshotListener snapshot_listener;

  Stick stick;
  Tick tick_received{};
  Tick input_received{};
  Tick own_state_tick{};
  std::optional<ShipView> own_state;

  Time commands_due;
  Time sent_commands_at;
  Time hurried_at;
  bool is_urgent = false;
  std::vector<fb::Stick> sticks_sent;
  std::vector<fb::Shot> shots_sent;

  Time loss_measured_at;
  std::uint64_t datagrams_expected = 0;
  std::uint64_t datagrams_opened = 0;
};

void ClientCore::State::on_welcome(const Welcome& welcome, Time now) {
  if (!scene) {
    scene.emplace(welcome, predicts, stats, now);
    inbox.emplace(*scene, shots);
  }
  round_trip.forget_stamps();
  input_received = {};
  commands_due = now;
  datagrams_expected = 0;
  datagrams_opened = 0;
}

bool ClientCore::State::on_update(const fb::Update& update, Time now) {
  const Tick tick{update.tick()};
  if (!is_plausible(tick)) {
    stats.dropped_messages++;
    return false;
  }
  tick_received = std::max(tick_received, tick);
  input_received = std::max(input_received, std::min(Tick{update.input_received()}, tick + 1024));
  shots.on_received(ShotId{update.shot_received()});

  const std::uint64_t expected = inbox->receipts().newest() + 1;
  bool is_sound = update.snapshot() == nullptr || scene->source().add(*update.snapshot());
  if (update.parcels() != nullptr && update.parcels()->size() > 0) {
    if (update.parcels()->Get(0)->number() > expected) {
      hurry();
    }
    for (const fb::Parcel* parcel : *update.parcels()) {
      is_sound = inbox->open(*parcel, tick) && is_sound;
    }
  }
  stats.dropped_messages += is_sound ? 0 : 1;
  if (const std::optional<std::string> notice = inbox->take_notice()) {
    connection.announce(*notice);
  }
  scene->finish_update(tick, inbox->has_gaps(), now);

  const std::optional<Duration> sample =
      update.stamp() != nullptr ? round_trip.receive(*update.stamp(), now).sample : std::nullopt;
  if (sample) {
    stats.round_trips++;
    stats.last_round_trip_ms = to_ms(*sample);
  }
  if (update.own() != nullptr && tick > own_state_tick) {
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
  const auto seconds = static_cast<float>(tick - std::exchange(own_state_tick, tick)) /
                       static_cast<float>(scene->room().tick_rate);
  if (state.life() == 0 || !is_sound) {
    own_state.reset();
    return;
  }

  const bool flew_on = own_state && own_state->life == state.life();
  own_state = {connection.status().ship, state.life(), pose,
               flew_on ? (pose.position - own_state->pose.position) / seconds : glm::vec3(0)};
  scene->add_own_state(tick, state);
}

void ClientCore::State::measure_loss(Time now) {
  const Opener& opener = connection.opener();
  const auto expected = static_cast<double>(opener.newest_sequence() - datagrams_expected);
  if (now - loss_measured_at < std::chrono::seconds(1) || expected == 0) {
    return;
  }

  constexpr double kGain = 0.3;
  const double lost = 1 - static_cast<double>(opener.opened() - datagrams_opened) / expected;
  stats.loss_percent += static_cast<float>((100 * lost - stats.loss_percent) * kGain);
  loss_measured_at = now;
  datagrams_expected = opener.newest_sequence();
  datagrams_opened = opener.opened();
}

// An input must reach the server before its tick, though it waits for the next Commands, and on a
// lossy path for the one after that.
void ClientCore::State::predict(Time now) {
  if (predicts && scene && round_trip.is_known()) {
    const Duration resend = stats.loss_percent > 1 ? kCommandInterval : Duration::zero();
    scene->predict(now, round_trip.smoothed() + round_trip.deviation() + kCommandInterval + resend,
                   stick);
  }
}

void ClientCore::State::send_commands(Time now) {
  Tick first_input{};
  if (scene->is_predicting()) {
    first_input = scene->own_ship().sticks_after(input_received, kMostInputsSent, sticks_sent);
  } else {
    sticks_sent.assign(connection.status().ship != ShipId::none ? 1 : 0, to_wire(stick));
  }

  ParcelReceipts::Bitmap bitmap;
  const Bytes ahead = inbox->receipts().ahead(bitmap);
  const std::size_t room = kMaxSealedMessageBytes - kCommandsOverheadBytes - ahead.size() -
                           sticks_sent.size() * sizeof(fb::Stick);
  shots.choose(room / sizeof(fb::Shot), shots_sent);

  auto& builder = connection.fresh_builder();
  const fb::Stamp stamp = round_trip.stamp(now);
  // After a slow frame the server's stamp has lain unread for a time that we do not know.
  const bool is_slow_reader = now - sent_commands_at > command_interval() + kCommandInterval;
  sent_commands_at = now;
  const auto ahead_field = ahead.empty() ? 0 : builder.CreateVector(ahead.data(), ahead.size());
  const auto inputs_field = sticks_sent.empty() ? 0 : builder.CreateVectorOfStructs(sticks_sent);
  const auto shots_field = shots_sent.empty() ? 0 : builder.CreateVectorOfStructs(shots_sent);
  connection.send(finish_client_message(
      builder,
      fb::CreateCommands(builder, &stamp, count(tick_received), inbox->receipts().contiguous(),
                         ahead_field, count(first_input), inputs_field, shots_field,
                         static_cast<std::uint32_t>(connection.opener().newest_sequence()),
                         static_cast<std::uint32_t>(connection.opener().opened()),
                         count(scene->source().broken_block()), is_slow_reader)));

  connection.note_progress(inbox->receipts().contiguous(), round_trip.smoothed(), now);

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
  state_->connection.on_stream_opened(now);
}

void ClientCore::handle_stream(Bytes bytes, Time now) {
  state_->connection.on_stream(bytes, now);
}

void ClientCore::handle_stream_closed(const std::string& reason, const std::string& message,
                                      Time now) {
  state_->connection.on_stream_closed(reason, message, now);
}

void ClientCore::handle_datagram(Bytes datagram, Time now) {
  state_->connection.on_datagram(datagram, now);
}

void ClientCore::advance(Time now) {
  state_->connection.advance(now);
  if (state_->connection.is_playing() && now >= state_->commands_due) {
    state_->predict(now);
    state_->send_commands(now);
  }
}

Time ClientCore::next_deadline() const {
  return state_->connection.is_playing() ? state_->commands_due
                                         : state_->connection.next_deadline();
}

const ClientStatus& ClientCore::status() const {
  return state_->connection.status();
}

ClientStats ClientCore::stats() const {
  ClientStats stats = state_->stats;
  stats.loss_percent = std::clamp(stats.loss_percent, 0.0F, 100.0F);
  if (state_->round_trip.is_known()) {
    stats.round_trip_ms = to_ms(state_->round_trip.smoothed());
    stats.jitter_ms = to_ms(state_->round_trip.deviation());
  }
  if (state_->scene) {
    stats.checksum_failures = state_->scene->source().checksum_failures();
  }
  return stats;
}

const RoomSpec& ClientCore::room() const {
  static const RoomSpec no_room;
  return state_->scene ? state_->scene->room() : no_room;
}

std::span<const RosterEntry> ClientCore::roster() const {
  return state_->scene ? state_->scene->roster().entries() : std::span<const RosterEntry>();
}

std::optional<ShipView> ClientCore::newest_own_ship() const {
  return state_->own_state;
}

void ClientCore::steer(const Controls& controls, Time /*now*/) {
  state_->stick = to_stick(controls);
}

ShotId ClientCore::fire(WeaponIndex weapon, glm::vec3 aim, ShipId target, Time now) {
  const ShotId shot = state_->shots.next_id();
  if (shot == ShotId::none || status().ship == ShipId::none ||
      status().state == ClientState::closed) {
    return ShotId::none;
  }
  state_->predict(now);
  state_->shots.add(state_->scene->fire(shot, weapon, aim, target, now));
  state_->hurry();
  return shot;
}

void ClientCore::take_shot_news(std::vector<ShotNews>& news) {
  state_->shots.take_news(news);
}

const World& ClientCore::sample(Time now) {
  static const World no_world;
  if (!state_->scene) {
    return no_world;
  }
  state_->predict(now);
  return state_->scene->sample(now, state_->snapshot_listener);
}

std::span<const ShipView> ClientCore::newest_ships() {
  return state_->scene ? state_->scene->source().newest_ships() : std::span<const ShipView>();
}

void ClientCore::on_snapshot(std::function<void(const World&)> listener) {
  state_->snapshot_listener = std::move(listener);
}

void ClientCore::drop(Duration pause, Time now) {
  state_->connection.drop(pause, now);
}

void ClientCore::leave() {
  state_->connection.leave();
}

}  // namespace homing
