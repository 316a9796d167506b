#include "wire/simulated_link.hpp"

#include <algorithm>

namespace homing {

void SimulatedLink::send(Bytes bytes, Time now) {
  const auto deliver_at = [&](Time due) {
    under_way_.emplace(due, std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  };

  if (kind_ == Kind::stream) {
    constexpr int kMaxResends = 8;
    constexpr Duration kTimeToNoticeLoss = std::chrono::milliseconds(50);
    Time due = now + draw_delay();
    for (int resend = 0; resend < kMaxResends && draw() < faults_.loss; resend++) {
      due += 2 * faults_.latency + kTimeToNoticeLoss;
    }
    deliver_at(under_way_.empty() ? due : std::max(due, under_way_.rbegin()->first));
    return;
  }

  if (draw() < faults_.loss || under_way_.size() >= kMaxDatagrams) {
    return;
  }
  deliver_at(now + draw_delay());
  if (draw() < faults_.duplicates) {
    deliver_at(now + draw_delay());
  }
}

std::optional<std::vector<std::uint8_t>> SimulatedLink::receive(Time now) {
  if (next_due() > now) {
    return {};
  }
  return std::move(under_way_.extract(under_way_.begin()).mapped());
}

Time SimulatedLink::next_due() const {
  return under_way_.empty() ? Time::max() : under_way_.begin()->first;
}

// Not a <random> distribution, whose results differ between standard libraries.
double SimulatedLink::draw() {
  return static_cast<double>(random_() - 1) / std::minstd_rand::max();
}

Duration SimulatedLink::draw_delay() {
  const Duration jitter = from_seconds(to_seconds(faults_.jitter) * (2 * draw() - 1));
  return std::max(faults_.latency + jitter, Duration::zero());
}

}  // namespace homing
