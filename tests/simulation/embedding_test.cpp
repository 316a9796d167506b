#include <gtest/gtest.h>

#include <cstdio>
#include <cstring>

#include "simulation/scenes.hpp"
#include "unit/embed/embedded_game.hpp"

namespace homing::sim {
namespace {

bool is_same_missile(const MissileView& one, const MissileView& other) {
  return one.id == other.id && one.target == other.target &&
         std::memcmp(&one.pose, &other.pose, sizeof one.pose) == 0;  // NOLINT: bits are the point
}

// The game copies `swarm` from our own server, tick by tick, so that the two have the same to say.
TEST(Embedding, TenThousandMissilesAreExactUnderLossForAboutTheBytesOfOurOwnServer) {
  Simulation simulation(workload("swarm"));
  Player& ours = simulation.join(kWatcher, kBadPath);
  const RoomSpec& room = simulation.arena().room();
  EmbeddedGame game({.first_tick = simulation.arena().tick() + 1, .weapons = room.weapons});
  EmbeddedGame::Player& theirs = game.add_player(ShipId::none, kBadPath.faults);

  // Far enough back for resends. Any nearer, a late block is guessed at, as in our own client.
  constexpr std::size_t kDelayTicks = 45;
  theirs.moment = [&] { return FrameMoment{static_cast<double>(count(game.tick - kDelayTicks))}; };
  std::deque<std::vector<MissileView>> truth;
  int frames = 0;
  int exact_frames = 0;
  std::size_t fewest_missiles = 20000;
  bool is_measuring = false;

  simulation.truth().on_commands = [&](const Match& match) {
    for (const Ship& ship : match.arena().ships()) {
      game.targets[ship.entry.id] = {ship.entry.id, ship.pose, ship.spec.radius};
    }
    for (const Command& command : match.commands()) {
      if (const auto* fire = std::get_if<command::Fire>(&command)) {
        game.room.launch({fire->ship, fire->weapon, to_direction(fire->aim), fire->target});
      }
    }
    game.step();
    if (is_measuring) {
      truth.emplace_back(game.room.missiles().begin(), game.room.missiles().end());
    }
    if (truth.size() > kDelayTicks) {
      frames++;
      exact_frames += std::ranges::equal(theirs.world->missiles, truth.front(), is_same_missile);
      fewest_missiles = std::min(fewest_missiles, truth.front().size());
      truth.pop_front();
    }
  };
  ours.draws = false;
  simulation.run_for(11s);

  // A game's transport is allowed as much for each packet as ours takes to seal one.
  const auto their_bytes = [&] { return theirs.bytes_down + theirs.packets_down * kSealBytes; };
  const std::size_t theirs_before = their_bytes();
  const std::uint64_t ours_before = ours.udp_bytes_down;
  is_measuring = true;
  simulation.run_for(10s);
  const double ratio = static_cast<double>(their_bytes() - theirs_before) /
                       static_cast<double>(ours.udp_bytes_down - ours_before);

  EXPECT_GE(fewest_missiles, 10000);
  EXPECT_GT(frames, 500);
  EXPECT_EQ(exact_frames, frames);
  EXPECT_EQ(theirs.client.stats().checksum_failures, 0);
  EXPECT_GT(theirs.client.stats().loss_percent, 1);
  EXPECT_LE(ratio, 1.2);
  std::printf("%d of %d frames exact, with %zu missiles or more, for %.3f times the bytes\n",
              exact_frames, frames, fewest_missiles, ratio);
}

}  // namespace
}  // namespace homing::sim
