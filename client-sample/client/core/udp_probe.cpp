#include "client/core/udp_probe.hpp"

namespace homing {

using std::chrono::milliseconds;

// In ordinary play every Update is proof, so no ping is ever due.
void UdpProbe::on_proof(Time now) {
  proven_at_ = now;
  next_ping_ = now + milliseconds(300);
}

void UdpProbe::on_ping(Time now) {
  const bool is_hopeful = now - proven_at_.value_or(started_) < std::chrono::seconds(3);
  next_ping_ = now + milliseconds(is_hopeful ? 200 : 1000);
}

}  // namespace homing
