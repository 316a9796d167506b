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
}

void TimeBudget::stop() {
  assert(is_running_);
  is_running_ = false;
  const Duration passed = Time::clock::now() - started_;
  left_ -=
      passed < kBriefRun ? passed : std::min(passed, processor_time() - processor_time_at_start_);
}

bool TimeBudget::is_spent() {
  if (is_running_ && Time::clock::now() - started_ > left_) {
    stop();
    start();
  }
  return left_ < Duration::zero();
}

}  // namespace homing::script
