// A new core that knows only a session's key, as a page does after a reload.

#include <gtest/gtest.h>

#include "simulation/scenes.hpp"

namespace homing::sim {
namespace {

class TakeOver : public testing::Test {
 protected:
  struct Echo final : StandardRules {
    void on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                    std::string_view data) override {
      game.send(ship.id, kind, data);
      game.set_property("last", std::string(data));
    }
  };

  Player& reload(const SessionKey& key, const Path& path = {}) {
    Player& player = simulation.add_player({}, path);
    player.core.take_over(key);
    return player;
  }

  bool comes_to_play(const Player& player) {
    return simulation.run_until([&] { return player.core.newest_own_ship().has_value(); }, 5s);
  }

  Simulation simulation{shooting_range(), 1, {.make_rules = [](const std::string& /*room*/) {
                          return std::make_unique<Echo>();
                        }}};
};

TEST_F(TakeOver, KeepsTheShipAndCountsShotsAndMessagesAfresh) {
  Player& before = simulation.join({.name = "ada"}, kBadPath);
  for (int round = 0; round < 3; round++) {
    before.fire(kAhead, kFirstDrone);
    ASSERT_EQ(before.core.send("say", "old"), Rejection::none);
    simulation.run_for(300ms);
  }
  // Half of a long message is at the server, and missiles are in flight.
  ASSERT_EQ(before.core.send("say", std::string(kMaxMessageBytes, 'x')), Rejection::none);
  simulation.run_for(150ms);
  before.vanish(1h);

  Player& after = reload(before.core.session_key(), kBadPath);
  ASSERT_TRUE(comes_to_play(after));
  EXPECT_EQ(after.ship(), before.ship());
  EXPECT_EQ(after.core.stats().resumes, 1U);
  EXPECT_EQ(after.fire(kAhead, kFirstDrone), ShotId{1});
  simulation.run_for(1s);
  EXPECT_EQ(after.core.property("last"), Value("old"));
  ASSERT_EQ(after.core.send("say", "new"), Rejection::none);
  simulation.run_for(4s);

  ASSERT_EQ(after.news.size(), 2U);
  EXPECT_EQ(after.news[0].kind, ShotNews::Kind::accepted);
  EXPECT_EQ(after.news[1].hits, 1);
  ASSERT_EQ(after.messages.size(), 1U);
  EXPECT_EQ(after.messages[0].data, "new");
  ASSERT_EQ(after.core.roster().size(), 2U);
  EXPECT_EQ(after.core.roster()[1].name, "ada");
  EXPECT_GT(after.core.stats().checksums, 0U);
  EXPECT_EQ(after.core.stats().checksum_failures, 0U);
}

TEST_F(TakeOver, TheOldClientIsSentAwayOrCannotResume) {
  Player& connected = simulation.join();
  Player& away = reload(connected.core.session_key());
  ASSERT_TRUE(comes_to_play(away));
  ASSERT_TRUE(simulation.run_until([&] { return !connected.is_playing(); }, 1s));
  EXPECT_EQ(connected.core.status().close_reason, "replaced");

  away.vanish(2s);
  const Player& last = reload(away.core.session_key());
  simulation.run_for(3s);
  EXPECT_EQ(away.core.status().close_reason, "cannot_resume");
  EXPECT_TRUE(last.is_playing());
  EXPECT_EQ(last.ship(), connected.ship());
}

TEST_F(TakeOver, AKeyServesAgainIfItsWelcomeWasLostButNotOnceItsSuccessorIsUsed) {
  const Player& first = simulation.join();
  const SessionKey key = first.core.session_key();
  Player& impatient = reload(key, {.faults = {.latency = 100ms}});
  simulation.run_for(500ms);  // Its Hello is on the way.
  impatient.path.holds_down = true;
  simulation.run_for(1s);
  ASSERT_FALSE(first.is_playing() || impatient.is_playing());

  const Player& second = reload(key);
  ASSERT_TRUE(comes_to_play(second));
  EXPECT_EQ(second.ship(), first.ship());

  ASSERT_TRUE(comes_to_play(reload(second.core.session_key())));
  const Player& stale = reload(key);
  ASSERT_TRUE(comes_to_play(stale));
  EXPECT_NE(stale.ship(), first.ship());
}

TEST_F(TakeOver, AWrongKeyOrAnEndedSessionIsAnOrdinaryJoin) {
  Player& owner = simulation.join();
  SessionKey wrong = owner.core.session_key();
  wrong.resume_key[15] ^= 1U;
  const Player& stranger = reload(wrong);
  ASSERT_TRUE(comes_to_play(stranger));
  EXPECT_NE(stranger.ship(), owner.ship());
  EXPECT_TRUE(owner.is_playing());

  owner.core.leave();
  simulation.run_for(1s);
  const Player& late = reload(owner.core.session_key());
  ASSERT_TRUE(comes_to_play(late));
  EXPECT_NE(late.ship(), owner.ship());
  EXPECT_EQ(late.core.stats().resumes, 0U);
}

}  // namespace
}  // namespace homing::sim
