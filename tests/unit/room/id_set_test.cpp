#include "replication/id_set.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace homing {
namespace {

std::set<MissileId> listed(const IdSet& ids) {
  std::set<MissileId> all;
  ids.for_each([&](MissileId id) { all.insert(id); });
  EXPECT_EQ(all.size(), ids.size());
  return all;
}

TEST(IdSet, AgreesWithAPlainSet) {
  std::mt19937 random(1);
  IdSet ids;
  std::set<MissileId> expected;
  for (int round = 0; round < 300; round++) {
    const auto some_id = [&] { return MissileId{1 + 10 * round + random() % 2000}; };
    const MissileId first = some_id();
    const int count = static_cast<int>(random() % 200);
    ids.insert(first, count);
    for (int i = 0; i < count; i++) {
      expected.insert(first + i);
    }

    IdSet others;
    for (int i = 0; i < 4; i++) {
      others.insert(some_id(), random() % 100);
    }
    std::set<MissileId> had;
    others.for_each([&](MissileId id) {
      ASSERT_EQ(ids.contains(id), expected.contains(id));
      had.insert(expected.extract(id));
    });
    IdSet removed;
    ids.subtract(others, removed);
    ASSERT_EQ(listed(removed), had);
    ASSERT_EQ(listed(ids), expected);
  }
}

TEST(IdSet, DoesNotGrowWithTheIdsThatHavePassedThroughIt) {
  IdSet ids;
  IdSet removed;
  for (std::uint64_t id = 1000; id < 100'000; id += 100) {
    ids.insert(MissileId{id}, 100);
    IdSet ended;
    ended.insert(MissileId{id - 900}, 100);
    ids.subtract(ended, removed);
  }
  EXPECT_EQ(ids.size(), 900U);
  EXPECT_LE(ids.words().size(), 22U);
}

}  // namespace
}  // namespace homing
