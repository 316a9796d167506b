// A level's mesh on its way to the clients.

#include <gtest/gtest.h>

#include "room/mesh_sender.hpp"
#include "simulation/raw_session.hpp"
#include "simulation/scenes.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing::sim {
namespace {

/// Rough ground under the shooting range, which packs to about 60 kB.
Settings range_over_ground(float depth = 15, int budget = 256000) {
  Settings settings = shooting_range();
  settings.limits.bytes_per_second = budget;
  settings.game.room.level.mesh = terrain(60, 150, [depth](float x, float z) {
                                    return hills(40 * x, 40 * z) / 2 - depth;
                                  }).pack();
  return settings;
}

const LevelMesh& mesh_of(const Simulation& simulation) {
  return *simulation.arena().room().level.mesh;
}

bool has_the_mesh(const Simulation& simulation, const Player& player) {
  const auto& mesh = player.core.room().level.mesh;
  return player.is_playing() && mesh && mesh->vertices == mesh_of(simulation).vertices &&
         mesh->triangles == mesh_of(simulation).triangles;
}

/// Counting the handshakes, and the frames around the pieces.
bool downloaded(const Simulation& simulation, const Player& player, double times) {
  const auto size = static_cast<double>(mesh_of(simulation).packed.size());
  return std::abs(static_cast<double>(player.tcp_bytes_down) / size - times) < 0.3;
}

bool run_to_progress(Simulation& simulation, const Player& player, float progress) {
  const float& shown = player.core.status().level_progress;
  return simulation.run_until([&] { return shown >= progress && shown < 1; }, 20s);
}

class Downloading : public testing::TestWithParam<ClientOptions> {};

TEST_P(Downloading, AJoinerGetsTheMeshAndThenPlays) {
  Simulation simulation(range_over_ground(15, 30000));
  Player& player = simulation.add_player(GetParam(), kBadPath);
  std::vector<float> shown;
  ASSERT_TRUE(simulation.run_until(
      [&] {
        const float progress = player.core.status().level_progress;
        if (progress < 1 && (shown.empty() || shown.back() != progress)) {
          shown.push_back(progress);
          EXPECT_EQ(player.core.status().state, ClientState::connecting);
        }
        return player.is_playing();
      },
      20s));
  EXPECT_GT(shown.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(shown));
  EXPECT_EQ(player.core.status().level_progress, 1);
  EXPECT_TRUE(has_the_mesh(simulation, player));
  EXPECT_TRUE(downloaded(simulation, player, 1));

  simulation.run_for(3s);
  EXPECT_TRUE(
      std::ranges::equal(player.core.roster(), simulation.arena().ships(), {}, {}, &Ship::entry));
  EXPECT_EQ(player.core.stats().resumes, 0);
  EXPECT_EQ(player.core.stats().dropped_messages, 0);
}

TEST_P(Downloading, ARestartBringsAnotherMesh) {
  Simulation simulation(range_over_ground(15, 30000));
  Player& player = simulation.join(GetParam(), kBadPath);
  const ShipId ship = player.ship();

  simulation.restart(range_over_ground(20));
  ASSERT_TRUE(run_to_progress(simulation, player, 0.5F));
  EXPECT_EQ(player.core.status().state, ClientState::resuming);
  EXPECT_EQ(player.core.status().restarts, 0);
  EXPECT_EQ(simulation.arena().find(ship), nullptr);

  ASSERT_TRUE(simulation.run_until([&] { return has_the_mesh(simulation, player); }, 20s));
  simulation.run_for(8s);
  EXPECT_EQ(player.core.status().restarts, 1);
  EXPECT_EQ(player.ship(), ship);
  EXPECT_EQ(player.world().ships.size(), GetParam().spectate ? 1 : 2);
  EXPECT_EQ(player.is_on_udp(), GetParam().transport != Transport::tcp);
  EXPECT_EQ(player.core.stats().resumes, 0);
}

constexpr std::array kDownloaderNames{"Automatic", "Udp", "Tcp", "PlainSpectator"};
INSTANTIATE_TEST_SUITE_P(EveryWay, Downloading,
                         testing::Values(ClientOptions{},
                                         ClientOptions{.transport = Transport::udp},
                                         ClientOptions{.transport = Transport::tcp}, kPlainWatcher),
                         [](const auto& tested) { return kDownloaderNames.at(tested.index); });

TEST(Download, KeepsToTheBudgetAndAShipEntersOnlyAfterIt) {
  Simulation simulation(range_over_ground(15, 20000));
  Player& player = simulation.add_player();
  simulation.run_for(2s);
  EXPECT_NEAR(static_cast<double>(player.tcp_bytes_down), 40000, 5000);
  EXPECT_EQ(simulation.arena().ships().size(), 1);

  ASSERT_TRUE(simulation.run_until([&] { return player.is_playing(); }, 20s));
  player.fire(kAhead);
  simulation.run_for(1s);
  EXPECT_NE(simulation.arena().find(player.ship()), nullptr);
  EXPECT_EQ(count_news(player, ShotNews::Kind::accepted), 1);
}

TEST(Download, OutlastsEveryTimeoutOnAThinLink) {
  Settings settings = range_over_ground();
  settings.session.timeout_seconds = 2;
  settings.game.room.level.mesh =
      terrain(60, 300, [](float x, float z) { return hills(80 * x, 80 * z) / 2 - 15; }).pack();
  Simulation simulation(settings);
  Player& player = simulation.add_player({.transport = Transport::udp}, {.bytes_per_second = 9000});
  EXPECT_FALSE(simulation.run_until([&] { return player.is_playing(); }, 15s));
  ASSERT_TRUE(simulation.run_until([&] { return player.world().ships.size() == 2; }, 60s));
  EXPECT_EQ(player.core.stats().resumes, 0);
}

TEST(Download, GoesOnFromWhereItWasCutOff) {
  Simulation simulation(range_over_ground(15, 30000));
  Player& player = simulation.add_player();
  ASSERT_TRUE(run_to_progress(simulation, player, 0.6F));
  player.core.drop(1s, player.now());

  ASSERT_TRUE(simulation.run_until([&] { return player.world().ships.size() == 2; }, 20s));
  EXPECT_TRUE(has_the_mesh(simulation, player));
  EXPECT_TRUE(downloaded(simulation, player, 1));
  EXPECT_EQ(player.core.stats().resumes, 1);
}

TEST(Download, IsSkippedByAResumeAndByARestartWithTheSameMesh) {
  Simulation simulation(range_over_ground());
  Player& player = simulation.join();
  player.core.drop(1s, player.now());
  simulation.run_for(3s);

  Settings other = range_over_ground();
  other.game.room.score_limit = 7;
  simulation.restart(other);
  simulation.run_for(17ms);
  EXPECT_NE(simulation.arena().find(player.ship()), nullptr);
  simulation.run_for(1s);
  EXPECT_EQ(player.core.room().score_limit, 7);
  EXPECT_TRUE(has_the_mesh(simulation, player));
  EXPECT_TRUE(downloaded(simulation, player, 1));
}

TEST(Download, FollowsRestartsThatComeInTheMiddleOfIt) {
  Simulation simulation(range_over_ground(15, 30000));
  Player& player = simulation.add_player({}, kSlowPath);
  ASSERT_TRUE(run_to_progress(simulation, player, 0.3F));
  simulation.restart(range_over_ground(15));
  ASSERT_TRUE(run_to_progress(simulation, player, 0.6F));

  // Requests for the first mesh are still on their way when it comes back.
  simulation.restart(range_over_ground(20));
  simulation.restart(range_over_ground(15));
  ASSERT_TRUE(simulation.run_until([&] { return player.world().ships.size() == 2; }, 5s));
  EXPECT_TRUE(has_the_mesh(simulation, player));

  simulation.restart(range_over_ground(20));
  ASSERT_TRUE(run_to_progress(simulation, player, 0.3F));
  simulation.restart(shooting_range());
  simulation.run_for(2s);
  EXPECT_EQ(player.core.room().level.mesh, nullptr);
  EXPECT_EQ(player.world().ships.size(), 2);
  EXPECT_EQ(player.core.stats().resumes, 0);
}

TEST(Download, CanBeLeft) {
  Simulation simulation(range_over_ground(15, 30000));
  Player& player = simulation.add_player();
  ASSERT_TRUE(run_to_progress(simulation, player, 0.3F));
  player.core.leave();
  simulation.run_for(100ms);
  EXPECT_EQ(simulation.host().status_of("default").players, 0);
}

TEST(Download, OfOtherBytesThanWereNamedIsRefused) {
  Settings settings = range_over_ground();
  LevelMesh misnamed = *settings.game.room.level.mesh;
  misnamed.hash++;
  settings.game.room.level.mesh = std::make_shared<LevelMesh>(misnamed);
  Simulation simulation(settings);
  const Player& player = simulation.add_player();
  simulation.run_for(2s);
  EXPECT_EQ(player.core.status().close_reason, "bad_message");
}

TEST(Download, SendsNoMoreThanAWindowHoweverMuchIsAsked) {
  Settings settings = range_over_ground();
  settings.game.room.level.mesh =
      terrain(60, 300, [](float x, float z) { return hills(80 * x, 80 * z) / 2 - 15; }).pack();
  const LevelMesh& mesh = *settings.game.room.level.mesh;
  ASSERT_GT(mesh.packed.size(), MeshSender::kMaxWindowBytes);
  RawSession raw(settings, true);
  for (const std::uint32_t offset : {0U, 0U, UINT32_MAX}) {
    flatbuffers::FlatBufferBuilder builder;
    raw.send(finish_client_message(builder,
                                   fb::CreateMeshRequest(builder, mesh.hash, offset, UINT32_MAX)));
    raw.run_ticks(60);
  }

  MessageReader reader;
  std::size_t sent = 0;
  for (const Bytes frame : std::span(raw.frames).subspan(1)) {
    sent += reader.read_from_server(frame.subspan(4))->body_as_MeshPiece()->data()->size();
  }
  EXPECT_EQ(sent, MeshSender::kMaxWindowBytes);
}

TEST(Download, IsBeyondAReleaseOneClientWhichIsToldWhy) {
  const RawSession raw(range_over_ground(), VersionRange{kFirstVersions, kFirstVersions});
  MessageReader reader;
  const fb::Goodbye* goodbye =
      reader.read_from_server(Bytes(raw.frames.at(0)).subspan(4))->body_as_Goodbye();
  ASSERT_NE(goodbye, nullptr);
  EXPECT_EQ(raw.ended, CloseReason::bad_version);
  EXPECT_TRUE(text_of(goodbye->text()).starts_with("this client is too old to download"));
}

}  // namespace
}  // namespace homing::sim
