#include "ops/monitor.hpp"

#include <algorithm>
#include <utility>

namespace homing {

void DurationHistogram::observe(Duration duration) {
  const auto bucket = std::ranges::lower_bound(kBounds, to_seconds(duration)) - kBounds.begin();
  buckets_[bucket].fetch_add(1, std::memory_order_relaxed);
  sum_.fetch_add(duration.count(), std::memory_order_relaxed);
}

void WorkerMonitor::publish(const HostStats& stats, std::vector<RoomStatus> rooms, Time now) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (lock) {
    report_ = {.stats = stats, .rooms = std::move(rooms), .at = now};
  }
}

WorkerMonitor::Report WorkerMonitor::latest() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

Monitor::Monitor(int workers, CertificateStatus certificate)
    : workers_(workers), certificate_(std::move(certificate)) {}

void Monitor::publish_certificate(CertificateStatus certificate) {
  const std::scoped_lock lock(certificate_mutex_);
  certificate_ = std::move(certificate);
}

CertificateStatus Monitor::certificate() const {
  const std::scoped_lock lock(certificate_mutex_);
  return certificate_;
}

void Monitor::publish_lobby(LobbyStatus status, Time now) {
  seats_ = status.seats;
  pending_handshakes_ = status.pending_handshakes;
  full_ = status.full;
  lobby_reported_at_ = now;
}

LobbyStatus Monitor::lobby() const {
  return {.seats = seats_, .pending_handshakes = pending_handshakes_, .full = full_};
}

bool Monitor::ticking(Time now) const {
  const auto recent = [now](Time time) { return time != Time{} && now - time < kStallLimit; };
  const auto alive = [&](const WorkerMonitor& worker) {
    const WorkerMonitor::Report report = worker.latest();
    return recent(report.at) &&
           std::ranges::all_of(report.rooms, recent, &RoomStatus::last_tick_at);
  };
  return recent(lobby_reported_at_) && std::ranges::all_of(workers_, alive);
}

double Monitor::pressure() const {
  double highest = 0;
  for (const WorkerMonitor& worker : workers_) {
    highest = std::max(highest, worker.latest().stats.pressure);
  }
  return highest;
}

std::vector<RoomStatus> Monitor::rooms() const {
  std::vector<RoomStatus> all;
  for (const WorkerMonitor& worker : workers_) {
    std::vector<RoomStatus> rooms = worker.latest().rooms;
    std::ranges::move(rooms, std::back_inserter(all));
  }
  std::ranges::sort(all, {}, &RoomStatus::name);
  return all;
}

}  // namespace homing
