#include "client/scene/swarm_interpolator.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <random>

#include "client/replica/dead_reckoning.hpp"
#include "client/scene/blend.hpp"

namespace homing {
namespace {

constexpr int kSlots = 3;

/// One weapon for each way of finding a speed, and one that turns too fast for a straight blend.
RoomSpec armed_room() {
  RoomSpec room;
  room.weapons.resize(5);
  room.weapons[1].acceleration = 3;
  room.weapons[1].on_target_lost = OnTargetLost::hover;
  room.weapons[2].gravity = 5;
  room.weapons[3].turn_rate = 3000;
  return room;
}

/// A swarm in which missiles come, go and come back at random.
class Churn {
 public:
  /// Missiles are launched `run` at a time from each of the first `weapons`.
  Churn(int weapons, int run) : weapons_(weapons), run_(run) {
    for (int slot = 0; slot < kSlots; ++slot) {
      targets_.set(Slot{slot}, point(), glm::vec3(0));
    }
    launch(1500);
  }

  FlownTick step() {
    before_ = after_;
    copy_.assign(after_);
    tick_ = tick_ + 1;
    std::vector<MissileId> orphans;
    after_.sight_missiles(tick_, orphans);
    after_.fly(tick_, targets_);

    std::vector<Missile> missiles;
    after_.list(missiles);
    ends_.clear();
    for (const Missile& missile : missiles) {
      if (random_() % 40 == 0 || missile.id == missiles.front().id) {
        after_.remove(missile.id);
        if (random_() % 2 == 0) {
          ends_.push_back({.missile = missile.id, .position = point()});
        } else {
          out_of_view_.push_back(missile);
        }
      }
    }
    if (count(tick_) % 7 == 0) {
      after_.add(out_of_view_);
      out_of_view_.clear();
    }
    launch(20);
    return {tick_ - 1, &copy_, &after_, ships_, ends_};
  }

  [[nodiscard]] const Swarm& before() const { return before_; }

  const RoomSpec room = armed_room();

 private:
  glm::vec3 point() {
    std::uniform_real_distribution<float> any(-50, 50);
    return {any(random_), any(random_), any(random_)};
  }

  void launch(int missiles) {
    for (int i = 0; i < missiles; ++i) {
      const auto weapon = static_cast<WeaponIndex>(launches_ / run_ % weapons_);
      const int target = static_cast<int>(random_() % (kSlots + 1)) - 1;
      const MissileId id = MissileId::none + ++launches_;
      after_.add({.id = id,
                  .launched = tick_ - (missiles - i) / 100,
                  .owner = ships_[launches_ % kSlots],
                  .target = launches_ % 11 == 0 ? Slot::none : Slot{target},
                  .pose = {point(), look_rotation(point())},
                  .weapon = weapon,
                  .speed = stores_speed(room.weapons[weapon]) ? 7.0F : 0,
                  .target_missile = launches_ % 11 == 0 ? id + -1 : MissileId::none,
                  .ancestor = weapon == 2 ? MissileId{1} : MissileId::none});
    }
  }

  int weapons_;
  int run_;
  int launches_ = 0;
  Tick tick_{100};
  std::mt19937 random_{1};
  Targets targets_;
  Swarm before_{room.weapons, room.tick_rate};
  Swarm after_ = before_;
  SwarmCopy copy_;
  std::vector<ShipId> ships_{ShipId{7}, ShipId{3}, ShipId{9}};
  std::vector<Event> ends_;
  std::vector<Missile> out_of_view_;
};

/// The same work, a missile at a time.
std::vector<MissileView> expected_at(const FlownTick& flown, float share, const Churn& churn) {
  const RoomSpec& room = churn.room;
  std::vector<Missile> missiles;
  churn.before().list(missiles);
  std::vector<MissileView> views;
  for (const Missile& missile : missiles) {
    MissileView view = view_of(missile, flown.ship_in(missile.target), room, flown.tick);
    Pose end = reckoned(view, 1.0 / room.tick_rate).pose;
    if (const std::optional<Missile> later = flown.after->find(missile.id)) {
      end = later->pose;
    } else if (const Event* event = flown.end_of(missile.id)) {
      end.position = event->position;
    }
    if (share > 0) {
      view.pose = {view.pose.position + (end.position - view.pose.position) * share,
                   blend(view.pose.rotation, end.rotation, share)};
    }
    views.push_back(view);
  }
  return views;
}

auto all_but_pose(const MissileView& m) {
  return std::tie(m.id, m.owner, m.target, m.speed, m.launched, m.shot, m.opacity, m.weapon,
                  m.target_missile, m.ancestor);
}

void expect_involved(const InvolvedMissiles& involved, const std::vector<MissileView>& all) {
  std::size_t next = 0;
  for (const MissileView& missile : all) {
    if (missile.owner == involved.ship || missile.target == involved.ship) {
      ASSERT_EQ(involved.places.at(next).in(all), &missile);
      ASSERT_TRUE(all_but_pose(involved.before.at(next)) == all_but_pose(missile));
      ASSERT_TRUE(involved.before.at(next++).pose == missile.pose);
    }
  }
  EXPECT_EQ(next, involved.before.size());
}

void expect_as_one_at_a_time(Churn churn, float share, float tolerance) {
  SwarmInterpolator interpolator(churn.room);
  std::vector<MissileView> listed(3, {.shot = ShotId{1}, .opacity = 0});
  InvolvedMissiles involved{.ship = ShipId{3}};
  for (int tick = 0; tick < 30; ++tick) {
    const FlownTick flown = churn.step();
    interpolator.list(flown, share, listed, involved);
    expect_involved(involved, expected_at(flown, 0, churn));
    const std::vector<MissileView> expected = expected_at(flown, share, churn);
    ASSERT_EQ(listed.size(), expected.size());
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const Pose& pose = listed[i].pose;
      ASSERT_TRUE(all_but_pose(listed[i]) == all_but_pose(expected[i])) << tick << ", " << i;
      ASSERT_LE(glm::distance(pose.position, expected[i].pose.position), tolerance);
      ASSERT_LE(glm::length(pose.rotation - expected[i].pose.rotation), tolerance);
    }
  }
}

TEST(SwarmInterpolator, AtATickEveryMissileKeepsItsBits) {
  expect_as_one_at_a_time({1, 1}, 0, 0);
  expect_as_one_at_a_time({4, 3}, 0, 0);
}

TEST(SwarmInterpolator, BetweenTicksEachFliesStraightToWhereItWillBeOrEnd) {
  expect_as_one_at_a_time({1, 1}, 0.3F, 1e-5F);
}

TEST(SwarmInterpolator, WeaponsAreMergedByIdHoweverTheirLaunchesAlternate) {
  for (const int run : {1, 5, 400}) {
    expect_as_one_at_a_time({4, run}, 0.8F, 1e-5F);
  }
}

TEST(SwarmCopy, FindsWhatItsSwarmHeld) {
  Churn churn(4, 3);
  for (int tick = 0; tick < 15; ++tick) {
    const SwarmCopy& copy = *churn.step().before;
    for (MissileId id{}; id < MissileId{2000}; id = id + 1) {
      ASSERT_TRUE(copy.find(id) == churn.before().find(id));
    }
  }
}

TEST(SwarmInterpolator, AnEmptySwarmLeavesNoMissiles) {
  const RoomSpec room = armed_room();
  const Swarm empty(room.weapons, room.tick_rate);
  SwarmCopy copy;
  copy.assign(empty);
  std::vector<MissileView> listed(3);
  InvolvedMissiles involved;
  SwarmInterpolator(room).list({.before = &copy, .after = &empty}, 0.5F, listed, involved);
  EXPECT_TRUE(listed.empty());
}

}  // namespace
}  // namespace homing
