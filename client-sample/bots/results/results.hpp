#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bots/results/histogram.hpp"
#include "bots/results/timeline.hpp"
#include "homing/world.hpp"

namespace homing::bots {

struct BotCounts {
  std::int64_t requested = 0;
  std::int64_t connected = 0;
  std::int64_t dropped = 0;  ///< Lost the connection unasked, whether or not they got it back.
  std::int64_t on_udp = 0;
  std::int64_t on_tcp = 0;
};

struct SessionCounts {
  std::int64_t joined = 0;  ///< A bot that leaves and joins again counts each time.
  std::int64_t failed = 0;
  std::int64_t resumed = 0;
};

struct WeaponCounts {
  std::int64_t sent = 0;
  std::int64_t accepted = 0;
  std::int64_t hit = 0;  ///< Shots, of which at least one missile struck a ship.
  std::int64_t missiles = 0;
  std::int64_t missile_hits = 0;  ///< Children's hits count too.

  /// As the report names them.
  [[nodiscard]] std::array<std::pair<const char*, std::int64_t>, 5> named() const {
    return {{{"sent", sent},
             {"accepted", accepted},
             {"hit", hit},
             {"missiles", missiles},
             {"missile_hits", missile_hits}}};
  }
};

struct ShotCounts {
  std::int64_t sent = 0;
  std::int64_t accepted = 0;
  std::int64_t refused = 0;
  std::int64_t ended = 0;
  std::int64_t hit = 0;
  std::int64_t duplicated = 0;  ///< News that came twice, out of order, or about no shot.
  std::map<Refusal, std::int64_t> refusals;
  std::map<std::string, WeaponCounts> weapons;  ///< By name.
};

struct Latencies {
  Histogram fire_ack;
  Histogram round_trip;
  Histogram snapshot_gap;
  Histogram generator_lag;

  void merge(const Latencies& other);
};

/// Why bots could not join or were dropped, with how often.
class Problems {
 public:
  /// The server chooses some of the words, so past a limit new ones are counted together.
  void add(const std::string& text);

  [[nodiscard]] const std::map<std::string, std::int64_t>& counts() const { return counts_; }

 private:
  std::map<std::string, std::int64_t> counts_;
};

struct Results {
  std::string scenario;
  std::string server;
  std::uint64_t seed = 0;
  double seconds = 0;  ///< Of play: without the first joining and the wait for open shots.
  bool interrupted = false;

  BotCounts bots;
  SessionCounts sessions;
  ShotCounts shots;
  Latencies latencies;
  double bytes_in_per_bot_per_s = 0;
  Problems problems;
  Timeline timeline;
};

/// Past either of these the bots offered less load than the scenario asks for.
constexpr double kMaxValidLagP99Ms = 50;
constexpr double kMaxValidLagMs = 1000;

bool is_valid(const Results& results);

/// One number of the report, which a threshold can name.
struct Figure {
  enum class Kind : std::uint8_t { flag, count, amount };

  std::string key;  ///< Such as "fire_ack_ms.p99".
  Kind kind = Kind::count;
  double value = 0;
  bool measured = true;  ///< False for a percentile of no samples.
};

/// In the report's order.
std::vector<Figure> figures_of(const Results& results);

std::string to_text(const Figure& figure);

}  // namespace homing::bots
