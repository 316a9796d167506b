#include "host/governor.hpp"

#include <gtest/gtest.h>

#include "room/strain.hpp"

namespace homing {
namespace {

using namespace std::chrono_literals;

class Governed : public testing::Test {
 protected:
  /// A thread whose work takes `load` of its time at full detail, and 0.4 of that at the least.
  double work(double load, Duration duration) {
    double busy = 0;
    for (const Time end = now + duration; now < end; now += 10ms) {
      busy = std::min(load * (1 - 0.6 * governor.pressure()), 1.0);
      governor.on_work(now, now + from_seconds(0.01 * busy));
    }
    return busy;
  }

  [[nodiscard]] bool is_overloaded() const {
    return Strain{.pressure = governor.pressure()}.is_overloaded();
  }

  Time now;
  Governor governor{now};
};

TEST_F(Governed, AThreadWithTimeToSpareGivesUpNothing) {
  work(0.85, 10s);
  EXPECT_EQ(governor.pressure(), 0);
}

TEST_F(Governed, OneStallIsNoOverload) {
  work(0.5, 1s);
  governor.on_work(now, now + 3s);
  EXPECT_GT(governor.pressure(), 0);
  EXPECT_FALSE(is_overloaded());
}

TEST_F(Governed, TwiceTheLoadIsCarriedAndThenForgottenWithinFiveSeconds) {
  EXPECT_LT(work(2, 2s), 0.97);
  EXPECT_TRUE(is_overloaded());
  EXPECT_NEAR(work(2, 10s), 0.9, 0.03);

  work(0.8, 5s);
  EXPECT_FALSE(is_overloaded());
}

}  // namespace
}  // namespace homing
