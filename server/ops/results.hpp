#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>

#include "arena/room_orders.hpp"
#include "ops/monitor.hpp"
#include "settings/settings.hpp"

namespace homing {

/// docs/matchmaker.md states these. Only tests change them.
struct ResultLimits {
  /// Past either, the oldest result is dropped. The log's queue can take them all at once.
  std::size_t waiting = 4000;
  std::size_t waiting_bytes = std::size_t{64} << 20U;

  std::size_t tries_at_once = 8;
  std::chrono::milliseconds try_time{10'000};

  /// The pause before a retry doubles from the first to the longest. Jitter takes up to half off.
  std::chrono::milliseconds first_pause{1000};
  std::chrono::milliseconds longest_pause{60'000};

  std::chrono::milliseconds adoption_interval{
      60'000};  ///< Between looks for stopped servers' results.
  std::chrono::milliseconds shutdown_time{2000};
};

/// Delivers each finished match's result to the backend at least once, from a thread of its own.
/// A result that it must give up is logged whole, and so is every result if there is no URL.
class ResultPoster {
 public:
  /// With a `state_directory`, results wait in its folder "results", and those that a stopped
  /// server left there are posted too. `counters` must outlive this. Throws SettingsError.
  ResultPoster(const ResultsSettings& settings, const std::filesystem::path& state_directory,
               ServerCounters& counters, const ResultLimits& limits = {});

  /// Gives each waiting result one last try, all within `shutdown_time`.
  ~ResultPoster();

  /// From any thread. It waits for neither the disk nor the network.
  void post(std::string room, MatchResult result);

 private:
  class Queue;
  std::unique_ptr<Queue> queue_;  ///< Null without a URL.
};

}  // namespace homing
