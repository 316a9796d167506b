#pragma once

#include <deque>

#include "arena/match.hpp"

namespace homing::sim {

/// The server's own state over the last few seconds, to hold clients against.
class Truth {
 public:
  /// Nothing is kept until this is called.
  void keep(std::size_t ticks) { ticks_kept_ = ticks; }
  void record(const Match& match, const TickReport& report);

  /// Null if it is too old or has not happened. Its events are those of that tick.
  [[nodiscard]] const World* at(Tick tick) const;

  std::function<void(const TickReport&)> on_step;
  std::function<void(const Match&)> on_commands;

 private:
  std::size_t ticks_kept_ = 0;
  std::deque<World> worlds_;
  std::vector<Missile> missiles_;
};

}  // namespace homing::sim
