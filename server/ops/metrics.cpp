#include "ops/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <functional>
#include <limits>

#include "ops/log.hpp"
#include "ops/process_usage.hpp"

namespace homing {
namespace {

/// One scrape: a copy of the workers' reports, and the metrics made so far.
class Scrape {
 public:
  struct Series {
    std::string_view label_value;
    std::uint64_t value;
  };

  explicit Scrape(const Monitor& source) : monitor(source) {
    for (const WorkerMonitor& worker : monitor.workers()) {
      reports_.push_back(worker.latest());
    }
  }

  template <typename Read>
  [[nodiscard]] std::uint64_t over_hosts(const Read& read) const {
    std::uint64_t sum = 0;
    for (const WorkerMonitor::Report& report : reports_) {
      sum += std::invoke(read, report.stats);
    }
    return sum;
  }

  template <typename Part>
  [[nodiscard]] std::uint64_t over_hosts(Part HostStats::* part,
                                         std::uint64_t Part::* count) const {
    return over_hosts([=](const HostStats& stats) { return stats.*part.*count; });
  }

  template <typename Read>
  [[nodiscard]] std::uint64_t over_rooms(const Read& read) const {
    std::uint64_t sum = 0;
    for (const WorkerMonitor::Report& report : reports_) {
      for (const RoomStatus& room : report.rooms) {
        sum += std::invoke(read, room);
      }
    }
    return sum;
  }

  /// A name that ends in _total is a counter's, and any other a gauge's.
  void add(std::string_view name, std::string_view help, double value) {
    set(open(name, help).emplace_back(), value);
  }

  void add(std::string_view name, std::string_view help, std::string_view label,
           const std::vector<Series>& all) {
    std::vector<prometheus::ClientMetric>& metrics = open(name, help);
    for (const Series& series : all) {
      metrics.emplace_back().label = {{std::string(label), std::string(series.label_value)}};
      set(metrics.back(), static_cast<double>(series.value));
    }
  }

  void add_histogram(std::string_view name, std::string_view help,
                     DurationHistogram WorkerMonitor::* which) {
    constexpr auto kBounds = DurationHistogram::kBounds;
    prometheus::ClientMetric::Histogram& total = open(name, help).emplace_back().histogram;
    families_.back().type = prometheus::MetricType::Histogram;

    for (std::size_t bucket = 0; bucket <= kBounds.size(); ++bucket) {
      for (const WorkerMonitor& worker : monitor.workers()) {
        total.sample_count += (worker.*which).in_bucket(bucket);
      }
      total.bucket.push_back({total.sample_count, bucket < kBounds.size()
                                                      ? kBounds[bucket]
                                                      : std::numeric_limits<double>::infinity()});
    }
    for (const WorkerMonitor& worker : monitor.workers()) {
      total.sample_sum += to_seconds((worker.*which).sum());
    }
  }

  [[nodiscard]] std::string text() const {
    return prometheus::TextSerializer().Serialize(families_);
  }

  const Monitor& monitor;

 private:
  std::vector<prometheus::ClientMetric>& open(std::string_view name, std::string_view help) {
    families_.push_back({.name = std::string(name),
                         .help = std::string(help),
                         .type = name.ends_with("_total") ? prometheus::MetricType::Counter
                                                          : prometheus::MetricType::Gauge});
    return families_.back().metric;
  }

  static void set(prometheus::ClientMetric& metric, double value) {
    metric.counter.value = value;
    metric.gauge.value = value;
  }

  std::vector<WorkerMonitor::Report> reports_;
  std::vector<prometheus::MetricFamily> families_;
};

void add_room_metrics(Scrape& s) {
  s.add("homing_ticks_total", "Ticks run.", s.over_hosts(&HostStats::ticks));
  s.add("homing_tick_overruns_total", "Ticks that began a whole tick late or were skipped.",
        s.over_hosts(&HostStats::overruns));
  s.add("homing_ticks_skipped_total", "Ticks given up after a stall.",
        s.over_hosts(&HostStats::skipped_ticks));
  s.add_histogram("homing_tick_duration_seconds", "The time that one tick of one room takes.",
                  &WorkerMonitor::tick_durations);
  s.add("homing_overload_ratio", "From 0 to 1: how much detail the busiest worker has given up.",
        s.monitor.pressure());
  s.add("homing_workers", "Worker threads.", s.monitor.workers().size());
  s.add("homing_rooms", "Open rooms.", s.over_rooms([](const RoomStatus&) { return 1; }));
  s.add("homing_ships", "Ships, drones included.", s.over_rooms(&RoomStatus::ships));
  s.add("homing_missiles", "Missiles in flight.", s.over_rooms(&RoomStatus::missiles));

  std::vector<Scrape::Series> shots;
  for (std::size_t i = 0; i < HostStats{}.shots.size(); ++i) {
    const auto refusal = static_cast<Refusal>(i);
    shots.push_back({refusal == Refusal::none ? "accepted" : name_of(refusal),
                     s.over_hosts([i](const HostStats& stats) { return stats.shots[i]; })});
  }
  s.add("homing_shots_total", "Players' fire commands.", "outcome", shots);
}

void add_client_metrics(Scrape& s) {
  const ServerCounters& counters = s.monitor.counters;
  s.add("homing_clients", "Connected clients, spectators included.", "transport",
        {{"udp", s.over_rooms([](const RoomStatus& room) { return room.clients.udp; })},
         {"tcp", s.over_rooms([](const RoomStatus& room) { return room.clients.tcp; })}});
  s.add("homing_dropped_clients", "Clients that have dropped and may still resume.",
        s.over_rooms(&RoomStatus::dropped));
  s.add("homing_pending_handshakes", "Connections that have not joined yet.",
        s.monitor.lobby().pending_handshakes);
  s.add("homing_connections_total", "TCP connections accepted.", counters.connections);
  s.add("homing_failed_handshakes_total", "TLS handshakes that failed.",
        counters.failed_handshakes);
  s.add("homing_joins_total", "Clients admitted, without resumes.", counters.joins);
  s.add("homing_client_drops_total", "Clients that went silent or lost their stream.",
        s.over_hosts(&HostStats::drops));
  s.add("homing_resumes_total", "Sessions resumed.", s.over_hosts(&HostStats::resumes));

  std::vector<Scrape::Series> refusals;
  std::vector<Scrape::Series> disconnects;
  for (std::size_t i = 0; i < kCloseReasons; ++i) {
    const std::string_view reason = name_of(static_cast<CloseReason>(i));
    refusals.push_back({reason, counters.refusals[i]});
    disconnects.push_back(
        {reason, s.over_hosts([i](const HostStats& stats) { return stats.disconnects[i]; })});
  }
  s.add("homing_refusals_total", "Connections turned away before joining.", "reason", refusals);
  s.add("homing_disconnects_total", "Sessions that ended.", "reason", disconnects);
}

void add_traffic_metrics(Scrape& s) {
  const auto by_transport = [&s](ByTransport HostStats::* bytes) {
    return std::vector<Scrape::Series>{{"udp", s.over_hosts(bytes, &ByTransport::udp)},
                                       {"tcp", s.over_hosts(bytes, &ByTransport::tcp)}};
  };
  s.add("homing_sent_bytes_total", "Payload sent to clients.", "transport",
        by_transport(&HostStats::sent_bytes));
  s.add("homing_received_bytes_total", "Payload received from clients.", "transport",
        by_transport(&HostStats::received_bytes));
  s.add_histogram("homing_round_trip_seconds", "Round trips, one a second for each client.",
                  &WorkerMonitor::round_trips);
  s.add("homing_resends_total", "Times that lost data was sent again.",
        s.over_hosts(&HostStats::resends));
  s.add("homing_resyncs_total", "Times that a client was sent the whole state again.",
        s.over_hosts(&HostStats::stream_restarts));
  s.add("homing_back_offs_total", "Times that sending to a client slowed for congestion.",
        s.over_hosts(&HostStats::back_offs));
}

void add_web_metrics(Scrape& s) {
  const ServerCounters& counters = s.monitor.counters;
  const auto& responses = counters.http_responses;
  s.add("homing_websockets", "Open WebSockets. Their clients count as tcp.", counters.websockets);
  s.add("homing_http_responses_total", "HTTP responses on the game port.", "status",
        {{"1xx", responses[0]},
         {"2xx", responses[1]},
         {"3xx", responses[2]},
         {"4xx", responses[3]},
         {"5xx", responses[4]}});
  s.add("homing_downloads", "Files being sent to browsers.", counters.downloads);
  s.add("homing_download_bytes_total", "Bytes of those files.", counters.download_bytes);
  s.add("homing_cut_downloads_total", "Downloads that were ended for being too slow.",
        counters.cut_downloads);
}

void add_fault_metrics(Scrape& s) {
  const ServerCounters& counters = s.monitor.counters;
  const auto in_hosts = [&s](std::uint64_t DropCounts::* count) {
    return s.over_hosts(&HostStats::dropped, count);
  };
  s.add(
      "homing_discarded_messages_total", "Datagrams and frames thrown away.", "reason",
      {{"unknown_session", in_hosts(&DropCounts::unknown_session) + counters.unroutable_datagrams},
       {"cut_off", in_hosts(&DropCounts::cut_off) + counters.cut_off_datagrams},
       {"forged", in_hosts(&DropCounts::forged)},
       {"replayed", in_hosts(&DropCounts::replayed)},
       {"malformed", in_hosts(&DropCounts::malformed)},
       {"unknown_message", in_hosts(&DropCounts::unknown_message)},
       {"over_rate", in_hosts(&DropCounts::over_rate)},
       {"receive_buffer_full", counters.receive_buffer_drops},
       {"worker_queue_full", counters.worker_queue_drops}});
  s.add("homing_socket_errors_total", "Socket calls that failed.", "call",
        {{"accept", counters.accept_errors},
         {"receive", counters.receive_errors},
         {"send", counters.send_errors}});
  s.add("homing_stream_overflows_total", "TCP streams closed because their send queue was full.",
        counters.stream_overflows);
  s.add("homing_recording_failures_total", "Recordings that stopped early.",
        counters.recording_failures);
  s.add("homing_script_errors_total", "Errors that rooms' scripts have logged.",
        counters.script_errors);
  s.add("homing_script_stops_total", "Scripts that were stopped, which closes their rooms.",
        counters.script_stops);
  s.add("homing_reload_failures_total", "Reloads that found a bad file, and changed nothing.",
        counters.reload_failures);
  s.add("homing_dropped_log_lines_total", "Log lines lost because standard error was slow.",
        dropped_log_lines());
}

void add_result_metrics(Scrape& s) {
  const ServerCounters& counters = s.monitor.counters;
  s.add("homing_results_posted_total", "Results that the backend has accepted.",
        counters.results_posted);
  s.add("homing_result_failed_tries_total", "Tries to post a result that failed.",
        counters.result_failed_tries);
  s.add("homing_results_waiting", "Results that the backend has yet to accept.",
        counters.results_waiting);
  s.add("homing_results_dropped_total", "Results that were given up, or found damaged.",
        counters.results_dropped);
}

void add_process_metrics(Scrape& s) {
  const ProcessUsage usage = read_process_usage();
  s.add("homing_build_info", "Always 1.", "version", {{HOMING_VERSION, 1}});
  s.add("homing_draining", "1 once the server has been told to stop.", s.monitor.draining());
  s.add("homing_certificate_expiry_timestamp_seconds",
        "When the first certificate of the chain expires, since 1970.",
        s.monitor.certificate().expires.time_since_epoch().count());
  s.add("process_cpu_seconds_total", "User and system CPU time.", usage.cpu_seconds);
  s.add("process_resident_memory_bytes", "Resident memory.", usage.resident_bytes);
  s.add("process_open_fds", "Open file descriptors.", usage.open_descriptors);
  s.add("process_max_fds", "The limit on open file descriptors.", usage.max_descriptors);
  s.add("process_start_time_seconds", "When the process started, since 1970.",
        usage.start_time_seconds);
}

}  // namespace

std::string metrics_text(const Monitor& monitor) {
  Scrape scrape(monitor);
  add_room_metrics(scrape);
  add_client_metrics(scrape);
  add_traffic_metrics(scrape);
  add_web_metrics(scrape);
  add_fault_metrics(scrape);
  add_result_metrics(scrape);
  add_process_metrics(scrape);
  return scrape.text();
}

}  // namespace homing
