#include "wire/round_trip.hpp"

#include <algorithm>

namespace homing {
namespace {

using std::chrono::microseconds;

constexpr Duration kLongestRoundTrip = std::chrono::seconds(10);

std::uint32_t wrapped_us(Duration duration) {
  return static_cast<std::uint32_t>(std::chrono::duration_cast<microseconds>(duration).count());
}

bool is_after(std::uint32_t later_us, std::uint32_t earlier_us) {
  return static_cast<std::int32_t>(later_us - earlier_us) > 0;
}

}  // namespace

fb::Stamp RoundTrip::stamp(Time now) const {
  // 0 is kept for "nothing to echo".
  const std::uint32_t sent_us = std::max(wrapped_us(now.time_since_epoch()), 1U);
  return {sent_us, theirs_us_, wrapped_us(std::max(now - theirs_arrived_, Duration::zero()))};
}

RoundTrip::Reading RoundTrip::receive(const fb::Stamp& stamp, Time now) {
  // After a long silence the wrapped times can no longer be compared.
  if (now - theirs_arrived_ > kLongestRoundTrip) {
    forget_stamps();
  }

  Reading reading{.is_newest = theirs_us_ == 0 || !is_after(theirs_us_, stamp.sent_us())};
  if (reading.is_newest) {
    theirs_us_ = stamp.sent_us();
    theirs_arrived_ = now;
  }

  if (stamp.echo_us() != 0 && (echoed_us_ == 0 || is_after(stamp.echo_us(), echoed_us_))) {
    echoed_us_ = stamp.echo_us();
    const auto elapsed_us = static_cast<std::int32_t>(wrapped_us(now.time_since_epoch()) -
                                                      stamp.echo_us() - stamp.held_us());
    reading.sample =
        std::clamp<Duration>(microseconds(elapsed_us), Duration::zero(), kLongestRoundTrip);
    add_sample(*reading.sample);
  }
  return reading;
}

void RoundTrip::forget_stamps() {
  theirs_us_ = 0;
  echoed_us_ = 0;
}

Duration RoundTrip::timeout(Duration answer_delay) const {
  return smoothed_ + 4 * deviation_ + answer_delay;
}

// The gains are TCP's.
void RoundTrip::add_sample(Duration sample) {
  if (!is_known_) {
    is_known_ = true;
    smoothed_ = sample;
    deviation_ = sample / 8;
  }
  deviation_ += (std::chrono::abs(sample - smoothed_) - deviation_) / 4;
  smoothed_ += (sample - smoothed_) / 8;
}

}  // namespace homing
