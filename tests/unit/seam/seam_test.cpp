#include <gtest/gtest.h>

#include <deque>

#include "client/c-api/driver.hpp"
#include "client/replica/received_world.hpp"
#include "homing/homing.h"
#include "room/room.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

using Buffer = std::vector<std::uint8_t>;

GameSettings range() {
  GameSettings game;
  game.spawn_points = {{.position = {0, 0, 0}, .heading = glm::vec3(0, 0, 1)}};
  game.drones = {{.speed = 0, .fire_rate = 4, .position = glm::vec3(0, 0, 6)}};
  game.room.weapons[0].damage = 0;
  game.room.weapons[0].lock_angle = 180;
  return game;
}

/// A room and a core, joined by a queue in each direction. It loses every fifth datagram.
class Loopback final : public Driver, ClientOutput {
 public:
  explicit Loopback(const ClientOptions& options) : core_(options, *this, now_) { flush(); }

  ClientCore& core() override { return core_; }
  Time now() override { return now_; }
  void flush() override { core_.advance(now_); }

  /// One tick.
  void poll(std::chrono::microseconds /*wait*/ = {}) override {
    now_ += std::chrono::nanoseconds(16'666'667);
    if (std::exchange(is_dialling_, false)) {
      core_.handle_stream_opened(now_);
    }
    for (const auto& [message, lane] : std::exchange(up_, {})) {
      deliver_to_room(message, lane);
    }
    room.tick(now_);
    for (const auto& [message, lane] : std::exchange(down_, {})) {
      deliver_to_core(message, lane);
    }
    flush();
  }

  void play(int seconds) {
    for (int tick = 0; tick < 60 * seconds; tick++) {
      poll();
      core_.sample(now_);
    }
  }

  RoomCounters counters;
  Room room{std::make_shared<GameSettings>(range()), {.name = "loop"}, counters};
  std::optional<VersionRange> claimed_versions;  ///< In place of the Hello's.
  std::function<void(Welcome&)> change_welcome = [](Welcome&) {};

 private:
  using Queue = std::deque<std::pair<Buffer, Lane>>;

  struct QueueLink final : Link {
    explicit QueueLink(Queue& to) : queue(to) {}
    std::size_t send(Bytes message, Lane lane) override {
      queue.emplace_back(Buffer(message.begin(), message.end()), lane);
      return message.size();
    }
    [[nodiscard]] bool carries_datagrams() const override { return true; }
    void close() override {}
    Queue& queue;
  };

  void deliver_to_room(Bytes bytes, Lane lane) {
    if (const std::optional<Hello> hello = read_hello(bytes)) {
      Arrival arrival{std::make_unique<QueueLink>(down_),
                      claimed_versions.value_or(hello->versions),
                      hello->known_room,
                      {.session = SessionId{1}}};
      if (session_ == nullptr) {
        session_ = &room.join(std::move(arrival), Entrant{hello->name}, now_);
      } else {
        room.resume(*session_, std::move(arrival), now_);
      }
      return;
    }
    const fb::ClientMessage& message = *reader_.read_from_client(bytes);
    if (const fb::Ping* ping = message.body_as_Ping()) {
      flatbuffers::FlatBufferBuilder builder;
      const auto padding = builder.CreateVector(ping->padding()->data(), ping->padding()->size());
      QueueLink(down_).send(finish_server_message(builder, fb::CreatePong(builder, padding)), lane);
    }
    if (session_->is_connected()) {
      session_->receive(message, lane, now_);
    }
  }

  void deliver_to_core(Bytes message, Lane lane) {
    if (lane == Lane::datagram) {
      if (++sequence_ % 5 != 0) {
        core_.handle_datagram({message, sequence_, message.size()}, now_);
      }
      return;
    }
    Buffer frame;
    put_in_frame(message, frame);
    const fb::Welcome* body = reader_.read_from_server(message)->body_as_Welcome();
    if (std::optional<Welcome> welcome = body != nullptr ? read_welcome(*body) : std::nullopt) {
      change_welcome(*welcome);
      frame = to_frame(*welcome);
    }
    core_.handle_stream(frame, now_);
  }

  void open_stream() override { is_dialling_ = true; }
  void close_stream(bool /*flush*/) override {
    if (session_ != nullptr) {
      session_->drop(CloseReason::timed_out, now_);
    }
  }
  void send_stream(Bytes frame) override {
    QueueLink(up_).send(frame.subspan(kFramePrefixBytes), Lane::stream);
  }
  std::size_t send_datagram(Bytes message) override {
    return QueueLink(up_).send(message, Lane::datagram);
  }

  Time now_ = Time{} + std::chrono::hours(1);
  Queue up_;
  Queue down_;
  std::uint64_t sequence_ = 0;
  bool is_dialling_ = false;
  MessageReader reader_;
  Session* session_ = nullptr;
  ClientCore core_;
};

TEST(Seam, TheCApiFliesAHomingMissileOverUnsealedMessages) {
  homing_client* client = homing_connect(nullptr, 0);
  homing_shot_news news{};
  for (int tick = 0; tick < 300 && news.kind != HOMING_SHOT_ENDED; tick++) {
    ASSERT_EQ(homing_poll(client, 0), 0);
    if (tick == 60) {
      const homing_vec3 aim{1, 0, 1};
      EXPECT_EQ(homing_fire(client, 0, &aim, 1), 1U);
    }
    homing_sample(client);
    homing_shots(client, &news, 1, sizeof news);
  }
  EXPECT_EQ(news.hits, 1);

  homing_status status{};
  homing_get_status(client, &status, sizeof status);
  EXPECT_EQ(status.transport, HOMING_TRANSPORT_UDP);
  EXPECT_EQ(status.encoding, HOMING_ENCODING_COMPACT);
  homing_close(client);
}

TEST(Seam, TheCApiReportsOrdinaryFailuresWithoutExceptions) {
  const homing_options bad{.transport = 9};
  EXPECT_EQ(homing_connect(&bad, sizeof bad), nullptr);
  EXPECT_STREQ(homing_last_error(), "transport is not one of the HOMING_TRANSPORT_ values");
  EXPECT_EQ(homing_sample(nullptr), -1);
  EXPECT_STREQ(homing_last_error(), "client is null");

  homing_client* client = homing_connect(nullptr, 0);
  const homing_vec3 aim{0, 0, 1};
  EXPECT_EQ(homing_fire(client, 0, &aim, 0), 0U);
  EXPECT_TRUE(std::string_view(homing_last_error()).starts_with("there is no ship"));
  homing_close(client);
}

TEST(Versions, AClientWhoseChecksumsKeepFailingMovesToPlainAndStaysThere) {
  Loopback loop({});
  loop.change_welcome = [](Welcome& welcome) { welcome.room.weapons[0].speed += 0.01F; };
  loop.play(10);
  EXPECT_EQ(loop.core().status().encoding, Encoding::plain);
  EXPECT_NE(loop.core().status().message.find("kept failing"), std::string::npos);
  EXPECT_GE(loop.core().stats().checksum_failures, ReceivedWorld::kBreaksToGiveUp);
  const std::uint64_t restarts = loop.counters.stream_restarts;

  loop.core().drop({}, loop.now());
  loop.play(10);
  EXPECT_EQ(loop.core().stats().resumes, 1U);
  EXPECT_EQ(loop.core().status().encoding, Encoding::plain);
  EXPECT_EQ(loop.counters.stream_restarts, restarts);
  const World& world = loop.core().sample(loop.now());
  EXPECT_FALSE(world.missiles.empty());
  EXPECT_LT(loop.room.arena().tick() - world.tick, 30);
}

TEST(Versions, WithNoMotionInCommonARoomServesPlainAndSaysWhy) {
  Loopback loop({});
  loop.claimed_versions = {{1, 1, kMotionVersion + 1}, {1, 1, kMotionVersion + 1}};
  loop.play(2);
  EXPECT_EQ(loop.core().status().encoding, Encoding::plain);
  EXPECT_NE(loop.core().status().message.find("motion version"), std::string::npos);
  EXPECT_FALSE(loop.core().sample(loop.now()).missiles.empty());
}

TEST(Versions, WithNoProtocolInCommonARoomRefuses) {
  Loopback loop({});
  loop.claimed_versions = {{kProtocolVersion + 1}, {kProtocolVersion + 1}};
  loop.play(1);
  EXPECT_EQ(loop.core().status().close_reason, "bad_version");
  EXPECT_NE(loop.room.take_ended(), nullptr);
}

}  // namespace

std::variant<std::unique_ptr<Driver>, std::string> make_driver(const ClientOptions& options) {
  return std::make_unique<Loopback>(options);
}

}  // namespace homing
