#pragma once

#include <set>
#include <string>
#include <string_view>

#include "bots/results/results.hpp"

namespace homing::bots {

/// Writes to standard error: on a terminal one line that is redrawn, elsewhere a line now and then.
class Progress {
 public:
  Progress();
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Call it once a second.
  void show(std::string_view activity, const Moment& moment, const Results& results);

 private:
  bool on_terminal_;
  int calls_ = 0;
  std::set<std::string> problems_shown_;
};

}  // namespace homing::bots
