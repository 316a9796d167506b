#include "client/core/udp_probe.hpp"

namespace homing {

using std::chrono::milliseconds;

void UdpProbe::on_proof(bool is_full_sized, Time now) {
  if (is_full_sized) {
    full_pong_due_.reset();
  }
  if (now < full_pong_due_.value_or(Time::max())) {
    proven_at_ = now;
  }
  // In ordinary play every Update is proof, so no ping is ever due.
  if (!full_pong_due_) {
    next_ping_ = now + milliseconds(300);
  }
}

void UdpProbe::on_progress(const Progress& progress, Time now) {
  const bool is_stuck = progress.parcels == progress_.parcels;
  const Duration time_to_repair_a_loss = milliseconds(500) + 2 * progress.round_trip;
  if (is_stuck && now - progress_at_ < time_to_repair_a_loss) {
    return;
  }
  if (is_stuck && progress.lost_datagrams > progress_.lost_datagrams && !full_pong_due_) {
    full_pong_due_ = now + progress.round_trip;
    next_ping_ = now;
  }
  progress_ = progress;
  progress_at_ = now;
}

void UdpProbe::on_ping(Time now) {
  const bool is_hopeful = now - proven_at_.value_or(started_) < std::chrono::seconds(3);
  next_ping_ = now + milliseconds(is_hopeful ? 200 : 1000);
}

}  // namespace homing
