#pragma once

#include <cstdint>
#include <random>

namespace homing::bots {

/// One bot's random numbers: small, and the same for a seed with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed, std::uint64_t stream = 0) {
    std::seed_seq mixed{seed, seed >> 32U, stream};
    engine_.seed(mixed);
  }

  /// From 0 up to, but without, 1.
  double share() { return static_cast<double>(engine_() >> 11U) * 0x1p-53; }

  float between(float low, float high) { return low + (high - low) * static_cast<float>(share()); }

  /// From 0 up to, but without, `count`.
  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>(share() * static_cast<double>(count));
  }

 private:
  /// Knuth's MMIX generator. Only its high bits are good, and only those are used.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>
      engine_;
};

}  // namespace homing::bots
