#pragma once

#include <cstdint>
#include <optional>

#include "wire/bytes.hpp"
#include "world/time.hpp"

namespace homing {

/// The byte rate that a client's path carries, up to its budget.
///
/// It starts low, and stays a step ahead of what the client acknowledges until a queue forms.
/// After that it changes once a period. Radio links lose datagrams without being full, so loss
/// alone means little. The rate falls when a queue stands in the path, or when loss is clearly
/// above 10%.
class Congestion {
 public:
  /// 0 is no budget.
  Congestion(int budget_bytes_per_second, int snapshot_rate, Time now);

  [[nodiscard]] double bytes_per_second() const { return rate_; }

  /// Forgets what was measured so far in this period.
  void restart(Time now);

  void on_sent(std::size_t bytes) { sent_bytes_ += bytes; }
  void on_round_trip(Duration sample, Lane lane);
  void on_acknowledged(std::size_t bytes, Time now);

  /// Takes Commands.newest_datagram and datagrams_received.
  void on_report(std::uint32_t newest, std::uint32_t received, Time now);

  /// The server has fallen behind, so this period's delays and losses may be its own. The rate can
  /// still rise: that returns clients to the shared broadcast, which is how the server catches up.
  void on_server_late() { is_server_late_ = true; }

  /// Call every tick. True if it has just backed off.
  bool update(Time now, Duration round_trip);

 private:
  enum class Queue : std::uint8_t { none, draining, standing };

  struct Report {
    std::uint32_t newest = 0;
    std::uint32_t received = 0;
  };

  /// What the path delivered over some time.
  struct Delivery {
    Time since;
    Report first_report;
    std::size_t acknowledged_bytes = 0;
  };

  /// Finding the path's rate, in rounds that are much shorter than a period.
  struct SlowStart {
    Delivery round;
    Duration delay{};  ///< Of the newest round trip, beyond the path's fastest.
    Lane lane = Lane::stream;
    bool was_on_stream = true;
    int queued_rounds = 0;  ///< In a row.
    std::size_t steps_back = 0;
    double period_rate = 0;  ///< As the period began.
  };

  [[nodiscard]] double delivered_per_second(const Delivery& delivery, Time now) const;
  [[nodiscard]] Duration resend_allowance(bool is_on_stream) const;
  void finish_round(Time now);
  void grow(double used);
  [[nodiscard]] bool is_loss_heavy() const;
  [[nodiscard]] bool is_path_clear() const;
  Queue judge_queue();

  double budget_;
  double lowest_rate_;
  double rate_;

  double cut_from_ = 0;  ///< What was being sent at the last cut.

  std::optional<SlowStart> slow_start_;

  Delivery period_;
  std::size_t sent_bytes_ = 0;
  bool is_settling_ = false;  ///< This period says nothing about the present rate.
  bool is_server_late_ = false;

  Report counted_from_;
  Report latest_;
  Time latest_at_;

  std::optional<Duration> period_fastest_;
  Duration last_period_fastest_{};
  Duration path_fastest_ = Duration::max();
  int queued_periods_ = 0;
  bool is_on_stream_ = true;
};

}  // namespace homing
