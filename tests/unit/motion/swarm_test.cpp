#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <limits>
#include <map>
#include <set>

#include "motion/simd.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

const std::array<WeaponSpec, 3> kThreeWeapons{
    WeaponSpec{.lifetime = 1},
    {.law = Law::lead, .lifetime = 0.5F, .break_orbit = true, .acceleration = 5},
    {.law = Law::proportional, .lifetime = 2}};

/// A swarm beside a map that is told the same things.
class ModelledSwarm {
 public:
  ModelledSwarm(std::uint32_t seed, bool in_order) : draws_(seed), in_order_(in_order) {}

  void act() {
    const int choice = draws_.below(100);
    if (choice < 30) {
      add_one();
    } else if (choice < 45) {
      add_many();
    } else if (choice < 75) {
      remove();
    } else if (choice < 82) {
      retarget();
    } else if (choice < 85) {
      lose_target();
    } else if (choice < 99) {
      expire();
    } else {
      swarm_.clear();
      model_.clear();
    }
  }

  void check() const {
    std::vector<Missile> listed(3);
    swarm_.list(listed);
    RC_ASSERT(swarm_.size() == model_.size());
    RC_ASSERT(std::ranges::equal(listed, model_, {}, {}, [](auto& pair) { return pair.second; }));
    std::uint32_t sum = 0;
    for (const Missile& missile : listed) {
      RC_ASSERT(swarm_.find(missile.id) == missile);
      sum += checksum(missile);
    }
    RC_ASSERT(swarm_.checksum() == sum);
  }

 private:
  MissileId recent_id() { return MissileId{newest_ - draws_.below(150)}; }

  Missile next_missile() {
    const Missile missile{.id = in_order_ ? MissileId{++newest_} : recent_id(),
                          .launched = in_order_ ? now_ : now_ - draws_.below(100),
                          .target = Slot{draws_.below(5) - 1},
                          .pose = {.position = draws_.in_cube(9)},
                          .weapon = static_cast<WeaponIndex>(draws_.below(3))};
    return missile;
  }

  void add_one() {
    const Missile missile = next_missile();
    swarm_.add(missile);
    model_[missile.id] = missile;
  }

  void add_many() {
    std::vector<Missile> missiles(draws_.below(20));
    std::ranges::generate(missiles, [this] { return next_missile(); });
    if (draws_.below(4) > 0) {
      std::ranges::sort(missiles, {}, &Missile::id);
    }
    swarm_.add(missiles);
    for (const Missile& missile : missiles) {
      model_[missile.id] = missile;
    }
  }

  void remove() {
    const MissileId id = recent_id();
    const auto node = model_.extract(id);
    RC_ASSERT(swarm_.remove(id) == (node ? std::optional(node.mapped()) : std::nullopt));
    RC_ASSERT(!swarm_.find(id));
  }

  void retarget() {
    const MissileId id = recent_id();
    swarm_.retarget(id, Slot{2});
    if (model_.contains(id)) {
      model_[id].target = Slot{2};
    }
  }

  void lose_target() {
    const Slot slot{draws_.below(4)};
    std::vector<MissileId> expected;
    for (auto& [id, missile] : model_) {
      if (missile.target == slot) {
        missile.target = Slot::none;
        expected.push_back(id);
      }
    }
    std::vector<MissileId> orphans;
    swarm_.lose_targets({&slot, 1}, orphans);
    RC_ASSERT(orphans == expected);
  }

  void expire() {
    now_ = now_ + draws_.below(10);
    std::vector<Missile> expected;
    std::erase_if(model_, [&](const auto& pair) {
      const Missile& missile = pair.second;
      const bool over =
          now_ - missile.launched >= lifetime_ticks(kThreeWeapons[missile.weapon], 60);
      if (over) {
        expected.push_back(missile);
      }
      return over;
    });
    std::vector<Missile> expired;
    swarm_.expire(now_, expired);
    RC_ASSERT(expired == expected);
  }

  SeededDraws draws_;
  bool in_order_;
  Swarm swarm_{kThreeWeapons, 60};
  std::map<MissileId, Missile> model_;
  std::uint64_t newest_ = 1000;
  Tick now_{0};
};

TEST(Swarm, HoldsWhatAMapWouldAfterAnySequenceOfCalls) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed, bool in_order) {
    ModelledSwarm swarm(seed, in_order);
    for (int i = 0; i < 500; ++i) {
      swarm.act();
      swarm.check();
    }
  }));
}

TEST(Swarm, VisitsEveryLivingMissileOnceWithItsPositionBeforeAndAfter) {
  Swarm swarm(kThreeWeapons, 60);
  SeededDraws draws(1);
  for (std::uint64_t id = 1; id <= 2000; ++id) {
    swarm.add({.id = MissileId{id},
               .target = Slot{0},
               .pose = {draws.in_cube(9), draws.rotation()},
               .weapon = static_cast<WeaponIndex>(id % 3)});
  }
  for (std::uint64_t id = 1; id <= 2000; id += id < 100 ? 1 : 37) {
    swarm.remove(MissileId{id});
  }

  const Swarm before = swarm;
  std::set<MissileId> seen;
  swarm.fly(Tick{1}, {}, [&](const FlownRows& rows) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (!rows.removed(row)) {
        EXPECT_TRUE(seen.insert(rows.ids[row]).second);
        EXPECT_EQ(rows.from(row), before.find(rows.ids[row]).value().pose.position);
        EXPECT_NEAR(glm::distance(rows.from(row), rows.position(row)), 0.1, 0.002);
      }
    }
  });
  EXPECT_EQ(seen.size(), before.size());
}

TEST(Swarm, FindsAndFliesEachMissileOnceWhileItsGapsAreBeingClosed) {
  for (const int hits_per_tick : {0, 3, 40}) {
    SCOPED_TRACE(hits_per_tick);
    Swarm swarm(kThreeWeapons, 60);
    SeededDraws draws(1);
    std::set<MissileId> living;
    std::uint64_t newest = 0;
    std::size_t most_rows = 0;

    for (Tick tick{1}; tick < Tick{300}; tick = tick + 1) {
      for (int launch = 0; launch < 60; ++launch) {
        swarm.add({.id = MissileId{++newest}, .launched = tick});
        living.insert(MissileId{newest});
      }
      for (int hit = 0; hit < hits_per_tick; ++hit) {
        const MissileId id{newest - draws.below(3600)};
        ASSERT_EQ(swarm.remove(id).has_value(), living.erase(id) > 0);
      }
      std::vector<Missile> expired;
      swarm.expire(tick, expired);
      for (const Missile& missile : expired) {
        ASSERT_EQ(missile.launched, tick - 60);
        ASSERT_EQ(living.erase(missile.id), 1U);
      }

      std::vector<MissileId> flown;
      swarm.fly(tick + 1, {}, [&](const FlownRows& rows) {
        for (std::size_t row = 0; row < rows.size; ++row) {
          if (!rows.removed(row)) {
            flown.push_back(rows.ids[row]);
          }
        }
      });
      ASSERT_TRUE(std::ranges::equal(flown, living));
      ASSERT_TRUE(std::ranges::all_of(living, [&](MissileId id) { return !!swarm.find(id); }));
      most_rows = std::max(most_rows, swarm.rows(0).size);
    }
    EXPECT_LT(most_rows, 2 * 3600);
  }
}

TEST(Swarm, ItsChecksumIsTheSumOfItsMissilesOnEveryInstructionSet) {
  const std::array<WeaponSpec, 3> weapons{WeaponSpec{}, {.gravity = 1}, {}};
  Swarm swarm(weapons, 60);
  SeededDraws draws(1);
  const auto any_id = [&] { return MissileId{draws.below(1 << 30) * 0x1234567ULL + 1}; };
  std::uint32_t sum = 0;
  for (std::uint64_t index = 0; index < 1000; ++index) {
    const auto weapon = static_cast<WeaponIndex>(draws.below(3));
    const bool chases = weapon == 2 && draws.below(3) == 0;
    const Missile missile{.id = MissileId{index << 40U | index},
                          .launched = Tick{(draws.below(1 << 30) - 1000) * 0x1234567LL},
                          .owner = static_cast<ShipId>(any_id()),
                          .target = chases ? Slot::none : Slot{draws.below(9) - 1},
                          .pose = {draws.in_cube(9), draws.rotation()},
                          .weapon = weapon,
                          .speed = weapon == 1 ? draws.between(0, 99) : 0,
                          .target_missile = chases ? any_id() : MissileId::none,
                          .ancestor = weapon > 0 && index % 3 == 0 ? any_id() : MissileId::none};
    swarm.add(missile);
    if (draws.below(9) == 0) {
      swarm.remove(missile.id);
    } else {
      sum += checksum(missile);
    }
  }

  const std::string usual = instruction_set();
  for (const std::string& name : instruction_sets()) {
    ASSERT_TRUE(use_instruction_set(name));
    EXPECT_EQ(swarm.checksum(), sum) << name;
  }
  use_instruction_set(usual);
}

TEST(Swarm, ASlotThatWasNeverSetIsAtTheOrigin) {
  Targets targets;
  targets.set(Slot{3}, {5, 5, 5}, {1, 1, 1});
  const Pose start{.position = {4, 0, 0}};
  for (const int slot : {0, 4, kMaxSlots - 1}) {
    Swarm swarm(kThreeWeapons, 60);
    swarm.add({.id = MissileId{1}, .target = Slot{slot}, .pose = start});
    swarm.fly(Tick{1}, targets);
    EXPECT_EQ(swarm.find(MissileId{1})->pose, TestFlight({}, 60, start).step({0, 0, 0}));
  }
}

TEST(Swarm, FliesTheSameWhenTicksPassTheLimitsOfNarrowerTypes) {
  const auto pose_after_launch_at = [](Tick launched) {
    Swarm swarm(kThreeWeapons, 60);
    swarm.add({.id = MissileId{1}, .launched = launched, .target = Slot{0}, .weapon = 1});
    for (int age = 1; age <= 20; ++age) {
      swarm.fly(launched + age, {});
    }
    return swarm.find(MissileId{1})->pose;
  };
  EXPECT_EQ(pose_after_launch_at(Tick{(1LL << 31) - 5}), pose_after_launch_at(Tick{0}));
  EXPECT_EQ(pose_after_launch_at(Tick{(1LL << 32) - 5}), pose_after_launch_at(Tick{0}));
}

TEST(Swarm, SurvivesExtremeValuesFromTheNetwork) {
  constexpr float kHuge = std::numeric_limits<float>::max();
  constexpr auto kLast = std::numeric_limits<std::int64_t>::max();
  Swarm swarm(kThreeWeapons, 60);
  Targets targets;
  targets.set(Slot{0}, glm::vec3(-kHuge), glm::vec3(kHuge));
  std::uint64_t id = 0;
  for (const WeaponIndex weapon : {0, 1, 2}) {
    for (const std::int64_t launched : {kLast, -kLast - 1}) {
      for (const int slot : {-2, 0, -1000000}) {
        swarm.add({.id = MissileId{--id},
                   .launched = Tick{launched},
                   .target = Slot{slot},
                   .pose = {glm::vec3(kHuge), glm::quat(0, kHuge, 0, 0)},
                   .weapon = weapon});
      }
    }
  }
  swarm.fly(Tick{-kLast}, targets);
  swarm.fly(Tick{kLast}, targets);
  std::vector<Missile> expired;
  swarm.expire(Tick{kLast}, expired);
  EXPECT_EQ(expired.size(), 9U);
  EXPECT_EQ(swarm.size(), 9U);
}

TEST(Swarm, ChecksumSeesEveryField) {
  const Missile missile{.id = MissileId{5}};
  std::vector<Missile> variants(13, missile);
  variants[0].id = MissileId{6};
  variants[1].launched = Tick{1};
  variants[2].owner = ShipId{1};
  variants[3].target = Slot{0};
  variants[4].weapon = 1;
  for (int part = 0; part < 7; ++part) {
    Pose& pose = variants[5 + part].pose;
    float& value = part < 3 ? pose.position[part] : pose.rotation[part - 3];
    value = std::nextafter(value, 2.0F);
  }
  std::set<std::uint32_t> sums;
  for (const Missile& variant : variants) {
    sums.insert(checksum(variant));
  }
  EXPECT_EQ(sums.size(), variants.size());
}

}  // namespace
}  // namespace homing
