#include "bots/script/watchdog.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>

#include "bots/results/report.hpp"

namespace homing::bots {

Watchdog::Watchdog(std::string file) : file_(std::move(file)), thread_([this] { keep_watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Watchdog::keep_watch() {
  std::uint64_t watched = 0;
  std::clock_t since = 0;
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, std::chrono::milliseconds(250), [this] { return ending_; })) {
    const std::uint64_t turn = turn_.load(std::memory_order_relaxed);
    if (turn == 0 || turn != watched) {
      watched = turn;
      since = std::clock();
    } else if (std::clock() - since > kMaxTurnSeconds * CLOCKS_PER_SEC) {
      fmt::print(stderr, "homing-bots: {}:{}: endless loop: {} s of work without a bot:wait()\n",
                 printable(file_), line_.load(), kMaxTurnSeconds);
      std::_Exit(2);
    }
  }
}

}  // namespace homing::bots
