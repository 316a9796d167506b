#pragma once

#include <algorithm>

#include "world/time.hpp"

namespace homing {

/// Holds an average rate while allowing a burst. Spending may go into debt.
class TokenBucket {
 public:
  TokenBucket(double tokens, Time now) : tokens_(tokens), refilled_(now) {}

  void refill(Time now, double per_second, double burst) {
    if (now > refilled_) {
      tokens_ = std::min(tokens_ + per_second * to_seconds(now - refilled_), burst);
      refilled_ = now;
    }
  }

  void spend(double tokens) { tokens_ -= tokens; }
  [[nodiscard]] double tokens() const { return tokens_; }

 private:
  double tokens_;
  Time refilled_;
};

}  // namespace homing
