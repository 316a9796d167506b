// The thread's own clock takes a system call to read, and the wall clock does not. A thread cannot
// use more time than has passed, so the wall clock settles most questions.

#include "script/time_budget.hpp"

#include <algorithm>
#include <cassert>
#include <ctime>

namespace homing::script {
namespace {

/// Too short to have held a wait for the processor that matters.
constexpr Duration kBriefRun = std::chrono::microseconds(20);

/// When a virtual machine stalls, its threads' clocks may run on. A script is checked far more
/// often than this, so such a gap is put down to the machine, but so rarely that no script can live
/// on it.
constexpr Duration kStall = std::chrono::milliseconds(25);
constexpr Duration kTimeBetweenPardons = std::chrono::minutes(1);

Duration processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void TimeBudget::earn(Duration time, Duration most) {
  left_ = std::min(left_ + time, most);
}

void TimeBudget::start() {
  assert(!is_running_);
  is_running_ = true;
  processor_time_at_start_ = processor_time();
  started_ = Time::clock::now();
  checked_ = started_;
}

void TimeBudget::stop() {
  assert(is_running_);
  is_running_ = false;
  const Time now = Time::clock::now();
  const Duration passed = now - started_;
  Duration used =
      passed < kBriefRun ? passed : std::min(passed, processor_time() - processor_time_at_start_);
  if (now - checked_ > kStall && used > kStall && now >= next_pardon_) {
    used -= std::min(used, now - checked_);
    next_pardon_ = now + kTimeBetweenPardons;
  }
  left_ -= used;
}

bool TimeBudget::is_spent() {
  if (is_running_) {
    const Time now = Time::clock::now();
    if (now - started_ > left_ || now - checked_ > kStall) {
      stop();
      start();
    } else {
      checked_ = now;
    }
  }
  return left_ < Duration::zero();
}

}  // namespace homing::script
