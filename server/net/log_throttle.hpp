#pragma once

#include <cstdint>
#include <string>

#include "world/time.hpp"

namespace homing {

/// Keeps one kind of warning from flooding the log. The first is written at once, and then at most
/// one in kInterval, which says how many were held back. For use on one thread.
class LogThrottle {
 public:
  static constexpr Duration kInterval = std::chrono::seconds(5);

  /// `describe` gives the line, and is called only if it is to be written.
  template <class Describe>
  void warn(Describe describe) {
    if (take_turn()) {
      write(describe());
    } else {
      ++held_back_;
    }
  }

  /// For a counter that is looked at now and then: logs "`what`: N" with its rise since last time.
  void warn_of_rise(std::uint64_t total, const char* what);

 private:
  bool take_turn();
  void write(const std::string& line);

  Time next_turn_ = Time::min();
  std::uint64_t held_back_ = 0;
  std::uint64_t reported_total_ = 0;
};

}  // namespace homing
