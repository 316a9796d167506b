#pragma once

// Where the server's threads leave their state for the admin port and for Agones. Nothing that a
// worker calls here can make it wait.

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "host/host_stats.hpp"
#include "world/time.hpp"

namespace homing {

using Counter = std::atomic<std::uint64_t>;

/// Each thread reports at least this often, even with nothing to do.
constexpr Duration kReportInterval = std::chrono::milliseconds(250);

/// A room or a thread that has been still for this long makes the server unhealthy.
constexpr Duration kStallLimit = std::chrono::seconds(2);

/// Counts durations by size. prometheus-cpp's own histogram takes a lock, which a scrape holds.
class DurationHistogram {
 public:
  /// Upper bounds in seconds. One more bucket takes the rest.
  static constexpr auto kBounds =
      std::to_array({0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.1,
                     0.15, 0.25, 0.5, 1.0});

  void observe(Duration duration);

  [[nodiscard]] std::uint64_t in_bucket(std::size_t bucket) const { return buckets_[bucket]; }
  [[nodiscard]] Duration sum() const { return Duration(sum_.load()); }

 private:
  std::array<Counter, kBounds.size() + 1> buckets_{};
  std::atomic<Duration::rep> sum_ = 0;
};

/// What happens outside the Hosts. Any thread may write.
struct ServerCounters {
  Counter connections = 0;  ///< TCP connections accepted.
  Counter joins = 0;        ///< Clients admitted, without resumes.

  /// Connections that were turned away before they reached a Host, by CloseReason.
  std::array<Counter, kCloseReasons> refusals{};

  Counter websockets = 0;  ///< Open now, so it also falls.
  Counter downloads = 0;   ///< Likewise.
  Counter cut_downloads = 0;
  Counter download_bytes = 0;

  /// Those on the game port, by the status's first digit less one.
  std::array<Counter, 5> http_responses{};

  Counter results_posted = 0;
  Counter result_failed_tries = 0;
  Counter results_dropped = 0;
  Counter results_waiting = 0;  ///< Now, so it also falls.

  Counter failed_handshakes = 0;  ///< TLS failed. A probe that sends nothing is not counted.
  Counter accept_errors = 0;
  Counter receive_errors = 0;
  Counter send_errors = 0;
  Counter unroutable_datagrams = 0;  ///< Of no known session.
  Counter cut_off_datagrams = 0;     ///< Too short to name a session, or too long.
  Counter receive_buffer_drops = 0;  ///< By the kernel.
  Counter worker_queue_drops = 0;
  Counter stream_overflows = 0;  ///< Streams closed because their queue reached its cap.
  Counter recording_failures = 0;
  Counter script_errors = 0;
  Counter script_stops = 0;
  Counter reload_failures = 0;
};

/// The network thread's view of admission.
struct LobbyStatus {
  int seats = 0;  ///< Sessions that count against `limits.clients`.
  int pending_handshakes = 0;
  bool full = false;
};

/// Of the certificate that new connections are shown.
struct CertificateStatus {
  std::string fingerprint;  ///< As clients give it to --fingerprint.
  std::chrono::sys_seconds expires;
};

/// One worker's corner of the Monitor.
class WorkerMonitor {
 public:
  struct Report {
    HostStats stats;
    std::vector<RoomStatus> rooms;
    Time at;
  };

  /// Does nothing if a reader is copying the previous report: the next one will do.
  void publish(const HostStats& stats, std::vector<RoomStatus> rooms, Time now);
  [[nodiscard]] Report latest() const;

  DurationHistogram tick_durations;
  DurationHistogram round_trips;

 private:
  mutable std::mutex mutex_;
  Report report_;
};

class Monitor {
 public:
  Monitor(int workers, CertificateStatus certificate);

  WorkerMonitor& worker(int index) { return workers_[index]; }
  [[nodiscard]] const std::deque<WorkerMonitor>& workers() const { return workers_; }

  /// From the network thread.
  void publish_lobby(LobbyStatus status, Time now);
  [[nodiscard]] LobbyStatus lobby() const;

  void begin_drain() { draining_ = true; }
  [[nodiscard]] bool draining() const { return draining_; }

  /// Whether every thread and every room has moved within kStallLimit. False until all reported.
  [[nodiscard]] bool ticking(Time now) const;

  /// That of the hardest pressed worker. See Strain.
  [[nodiscard]] double pressure() const;

  /// Of all workers, by name.
  [[nodiscard]] std::vector<RoomStatus> rooms() const;

  void publish_certificate(CertificateStatus certificate);
  [[nodiscard]] CertificateStatus certificate() const;

  ServerCounters counters;

 private:
  std::deque<WorkerMonitor> workers_;
  mutable std::mutex certificate_mutex_;
  CertificateStatus certificate_;
  std::atomic<int> seats_ = 0;
  std::atomic<int> pending_handshakes_ = 0;
  std::atomic<bool> full_ = false;
  std::atomic<Time> lobby_reported_at_{};
  std::atomic<bool> draining_ = false;
};

}  // namespace homing
