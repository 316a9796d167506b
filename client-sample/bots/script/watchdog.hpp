#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace homing::bots {

/// Catches the endless turn that no count of instructions can: one inside a library call, such as
/// a pattern that backtracks for years. That cannot be interrupted, so the process names the line
/// and exits 2.
class Watchdog {
 public:
  /// Processor time, so that a stopped or starved process is not taken for a stuck script.
  static constexpr int kMaxTurnSeconds = 3;

  explicit Watchdog(std::string file);
  ~Watchdog();

  void start_turn() { turn_.store(++turns_, std::memory_order_relaxed); }
  void end_turn() { turn_.store(0, std::memory_order_relaxed); }
  void reach_line(int line) { line_.store(line, std::memory_order_relaxed); }

 private:
  void keep_watch();

  std::string file_;
  std::uint64_t turns_ = 0;
  std::atomic<std::uint64_t> turn_ = 0;
  std::atomic<int> line_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace homing::bots
