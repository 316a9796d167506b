#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>

#include "homing/sweep.hpp"
#include "world/float_mode.hpp"
#include "world/time.hpp"

namespace homing {

inline void require_argument(bool holds, const char* otherwise) {
  if (!holds) {
    throw std::invalid_argument(otherwise);
  }
}

/// Where a game's calls enter one object of the library, and where its callbacks leave it.
class Boundary {
 public:
  /// Runs `work` in the default floating-point mode. Then throws what a callback threw.
  template <typename Work>
  void enter(Work work) {
    if (mode_) {
      throw std::logic_error("a callback may not use the room or client that called it");
    }
    mode_.emplace();
    try {
      work();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    mode_.reset();
    if (thrown_) {
      std::rethrow_exception(std::exchange(thrown_, nullptr));
    }
  }

  /// Runs the game's code. What it throws is held back, since a tick cannot stop half way.
  template <typename Call>
  void call_back(Call call) {
    if (thrown_) {
      return;
    }
    mode_->call_back([&] {
      try {
        call();
      } catch (...) {
        thrown_ = std::current_exception();
      }
    });
  }

  /// The same function, by way of call_back(). This object must outlive it.
  SweepFunction guard(const SweepFunction& sweep) {
    if (!sweep) {
      return {};
    }
    return [this, sweep](std::span<Sweep> sweeps) { call_back([&] { sweep(sweeps); }); };
  }

  /// Takes the game's clock, which may start anywhere, and gives one that never steps back.
  Time read_clock(double seconds) {
    constexpr double kLongestStepSeconds = 3600;
    require_argument(std::isfinite(seconds), "now must be a finite number of seconds");
    const double step = seconds - std::exchange(seconds_, seconds).value_or(seconds);
    return now_ += from_seconds(std::clamp(step, 0.0, kLongestStepSeconds));
  }

  /// As of the last read_clock().
  [[nodiscard]] Time now() const { return now_; }

 private:
  std::optional<DefaultFloatMode> mode_;  ///< Set during a call.
  std::exception_ptr thrown_;
  std::optional<double> seconds_;
  Time now_ = Time{} + std::chrono::hours(1);  ///< A time of zero means "never" inside.
};

}  // namespace homing
