#include "net/log_throttle.hpp"

#include <spdlog/spdlog.h>

#include <utility>

namespace homing {

void LogThrottle::warn_of_rise(std::uint64_t total, const char* what) {
  if (total > reported_total_ && take_turn()) {
    spdlog::warn("{}: {}", what, total - std::exchange(reported_total_, total));
  }
}

bool LogThrottle::take_turn() {
  const Time now = Time::clock::now();
  if (now < next_turn_) {
    return false;
  }
  next_turn_ = now + kInterval;
  return true;
}

void LogThrottle::write(const std::string& line) {
  if (held_back_ == 0) {
    spdlog::warn("{}", line);
  } else {
    spdlog::warn("{} (after {} more like it)", line, std::exchange(held_back_, 0));
  }
}

}  // namespace homing
