#include "replication/choice_queue.hpp"

#include <gtest/gtest.h>

#include <set>

namespace homing {
namespace {

constexpr auto kHundredthOfASecond = static_cast<std::size_t>(ChoiceQueue::kLooksPerSecond / 100);

std::set<Tick> book_a_second(ChoiceQueue& queue, Tick now, std::size_t missiles) {
  std::set<Tick> turns;
  for (int view = 0; view < 100; view++) {
    turns.insert(queue.book(now, kHundredthOfASecond, missiles));
  }
  return turns;
}

TEST(ChoiceQueue, SpreadsWorkOverTheTimeThatItsShareNeeds) {
  ChoiceQueue queue(60, 3);
  const std::set<Tick> turns = book_a_second(queue, Tick{300}, 0);
  EXPECT_EQ(*turns.begin(), Tick{300});
  EXPECT_EQ(*turns.rbegin(), Tick{360});
  EXPECT_EQ(turns.size(), 21U);

  queue.set_share(0.25);
  EXPECT_EQ(*book_a_second(queue, Tick{600}, 0).rbegin(), Tick{837});
  EXPECT_EQ(queue.book(Tick{900}, 1, 0), Tick{900});
}

TEST(ChoiceQueue, BatchesChoicesWhenTheIndexIsLarge) {
  ChoiceQueue queue(60, 3);
  EXPECT_LE(book_a_second(queue, Tick{300}, 1'000'000).size(), 4U);
}

}  // namespace
}  // namespace homing
